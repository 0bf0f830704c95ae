<script lang="ts">
import type { Action, Size } from '../../stream/actions.ts';

/** Lies over a picture of the same shape as `size`, and draws in the phone's own pixels. */
const {
  actions,
  size,
  by = 'agent',
}: { actions: Action[]; size: Size; by?: 'agent' | 'operator' } = $props();

const unit = $derived(Math.min(size.width, size.height) / 100);
const touches = $derived(actions.filter((action) => 'x' in action));

function arrow({ x, y, x2, y2 }: Extract<Action, { type: 'swipe' }>): string {
  const angle = Math.atan2(y2 - y, x2 - x);
  const barb = (turn: number): string =>
    `${x2 - 6 * unit * Math.cos(angle + turn)} ${y2 - 6 * unit * Math.sin(angle + turn)}`;
  return `M${x} ${y}L${x2} ${y2}M${barb(0.5)}L${x2} ${y2}L${barb(-0.5)}`;
}
</script>

<svg class={by} viewBox="0 0 {size.width} {size.height}" role="img" aria-label="Touch marks">
  {#each ['halo', 'ink'] as layer (layer)}
    <g class={layer} stroke-width={unit * (layer === 'halo' ? 2.6 : 1.3)}>
      {#each touches as touch}
        <circle cx={touch.x} cy={touch.y} r={unit * (touch.type === 'swipe' ? 2.5 : 5)} />
        {#if touch.type === 'swipe'}
          <path d={arrow(touch)} />
        {:else if touch.type !== 'tap'}
          <circle
            cx={touch.x}
            cy={touch.y}
            r={unit * 9}
            stroke-dasharray={touch.type === 'long_press' ? unit * 4 : 0}
          />
        {/if}
      {/each}
    </g>
  {/each}
</svg>

<style>
svg {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  color: #2f5bff;
  fill: none;
  stroke-linecap: round;
  stroke-linejoin: round;
}

.operator {
  color: #d97706;
}

.halo {
  stroke: #fff;
}

.ink {
  stroke: currentcolor;
}

.ink circle {
  fill: currentcolor;
  fill-opacity: 0.2;
}
</style>
