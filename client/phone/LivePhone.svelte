<script lang="ts">
import { Hand } from '@lucide/svelte';
import { pause } from '../live/commands.ts';
import { feed } from '../live/feed.svelte.ts';
import type { Station } from '../live/fleet.svelte.ts';
import LiveScreen from '../parts/LiveScreen.svelte';
import OperatorKeys from './OperatorKeys.svelte';
import TouchPad from './TouchPad.svelte';

/** A phone's live screen, which an operator may work while its gate is paused. It fills its parent. */
const { station }: { station: Station } = $props();
const { device } = $derived(station);
const { serial, gate, video } = $derived(device);

/** Only after asking for it, so that a stray click on a paused phone does nothing. */
let isOperating = $state(false);

$effect(() => {
  if (gate !== 'paused') isOperating = false;
});

async function takeOver(): Promise<void> {
  isOperating = await pause(serial);
}
</script>

<div class="phone">
  <LiveScreen {station}>
    {#snippet children(size)}
      {#if isOperating}
        <TouchPad {serial} {size} />
      {/if}
    {/snippet}
  </LiveScreen>
  {#if isOperating}
    <OperatorKeys {device} />
  {:else}
    <div class="foot">
      <p class="muted">Live from <b>{video.source}</b>. {video.note}</p>
      <button
        class="button"
        type="button"
        disabled={!feed.isLive || gate === 'stopped' || device.state !== 'device'}
        onclick={takeOver}
      >
        <Hand size="0.9rem" />Take over
      </button>
    </div>
  {/if}
</div>

<style>
.phone {
  display: grid;
  grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
  gap: 0.5rem;
  width: 100%;
  height: 100%;
}

.foot {
  display: flex;
  align-items: center;
  justify-content: center;
  gap: 0.6rem;
}

p {
  font-size: 0.75rem;
  overflow-wrap: anywhere;
}
</style>
