<script lang="ts">
import type { StepRecord } from '../../stream/events.ts';
import type { Region } from '../../stream/screens/sight.ts';
import { feed } from '../live/feed.svelte.ts';
import TouchMarks from './TouchMarks.svelte';

/** Fills its parent. */
interface Props {
  src: string | null;
  alt: string;
  /** What to say where there is no picture. */
  absent?: string;
  marks?: Pick<StepRecord, 'actions' | 'size'>;
  /** Places to box. */
  regions?: Region[];
}

const { src, alt, absent = 'No picture', marks, regions = [] }: Props = $props();

let brokenSrc = $state<string | null>(null);
let shape = $state(9 / 20);

// A picture may have failed only because the connection had.
$effect(() => {
  if (feed.isLive) brokenSrc = null;
});

function measure({ currentTarget }: Event): void {
  const { naturalWidth, naturalHeight } = currentTarget as HTMLImageElement;
  shape = naturalWidth / naturalHeight;
}
</script>

<div class="room">
  <div class={['screen', { stale: feed.connection === 'lost' }]} style:--shape={shape}>
    {#if src && src !== brokenSrc}
      <img {src} {alt} loading="lazy" draggable="false" onload={measure} onerror={() => (brokenSrc = src)}>
      {#each regions as [left, top, right, bottom]}
        <mark
          style:inset={[top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(' ')}
        ></mark>
      {/each}
      {#if marks?.size}
        <TouchMarks actions={marks.actions} size={marks.size} />
      {/if}
    {:else}
      <p class="muted">{absent}</p>
    {/if}
  </div>
</div>

<style>
.room {
  container-type: size;
  display: grid;
  place-items: center;
  width: 100%;
  height: 100%;
}

.screen {
  position: relative;
  display: grid;
  place-items: center;
  width: min(100cqw, 100cqh * var(--shape));
  aspect-ratio: var(--shape);
  overflow: hidden;
  border-radius: min(0.7rem, 6cqw);
  background: var(--raised);
  box-shadow: 0 0 0 1px var(--line);
}

.stale {
  opacity: 0.45;
}

img {
  position: absolute;
  width: 100%;
  height: 100%;
}

mark {
  position: absolute;
  border-radius: 2px;
  background: color-mix(in srgb, var(--deviation) 22%, transparent);
  outline: 1.5px solid var(--deviation);
}

p {
  padding: 6%;
  font-size: min(0.8rem, 14cqw);
  text-align: center;
  overflow-wrap: anywhere;
}
</style>
