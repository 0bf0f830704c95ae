<script lang="ts">
import { ChevronLeft, ChevronRight, Pause, Play, Radio, SkipBack, SkipForward } from '@lucide/svelte';
import type { RunReport } from '../../stream/report.ts';
import { shortcuts } from '../shell/keys.ts';
import { type Playhead, SPEEDS } from './playhead.svelte.ts';

const { run, playhead }: { run: RunReport; playhead: Playhead } = $props();
const { index, last, playing, following, nextProblem, previousProblem } = $derived(playhead);

const back = (): void => playhead.seek(index - 1);
const forward = (): void => playhead.seek(index + 1);
const togglePlay = (): void => playhead.togglePlay();
const toPreviousProblem = (): void => playhead.seek(previousProblem);
const toNextProblem = (): void => playhead.seek(nextProblem);

const buttons = $derived([
  {
    label: 'Previous problem',
    Icon: SkipBack,
    onclick: toPreviousProblem,
    disabled: previousProblem === undefined,
  },
  { label: 'Previous step', Icon: ChevronLeft, onclick: back, disabled: index <= 0 },
  {
    label: playing ? 'Pause the replay' : 'Play',
    Icon: playing ? Pause : Play,
    onclick: togglePlay,
    disabled: last < 1,
  },
  { label: 'Next step', Icon: ChevronRight, onclick: forward, disabled: index >= last },
  { label: 'Next problem', Icon: SkipForward, onclick: toNextProblem, disabled: nextProblem === undefined },
]);

const onkeydown = shortcuts({
  ' ': togglePlay,
  ArrowLeft: back,
  ArrowUp: back,
  ArrowRight: forward,
  ArrowDown: forward,
  p: toPreviousProblem,
  n: toNextProblem,
  l: () => playhead.follow(),
});
</script>

<svelte:window {onkeydown} />

<div class="row">
  <div class="buttons">
    {#each buttons as { label, Icon, onclick, disabled }}
      <button class="button" type="button" aria-label={label} title={label} {disabled} {onclick}>
        <Icon size="0.95rem" />
      </button>
    {/each}
  </div>
  <select
    class="field"
    aria-label="Speed"
    bind:value={() => playhead.speed, (speed) => (playhead.speed = speed)}
  >
    {#each SPEEDS as speed (speed)}
      <option value={speed}>{speed}×</option>
    {/each}
  </select>
  <input
    type="range"
    aria-label="Position"
    min="0"
    max={Math.max(0, last)}
    disabled={last < 1}
    bind:value={() => index, (to) => playhead.seek(to)}
  >
  {#if run.status === 'running'}
    <button
      class="button live"
      type="button"
      data-tone={following ? 'on_path' : 'accent'}
      onclick={() => playhead.follow()}
    >
      <Radio size="0.95rem" />
      {following ? 'Following live' : `Back to live${last > index ? ` (+${last - index})` : ''}`}
    </button>
  {/if}
</div>

<style>
.row {
  padding: 0.4rem 0.9rem 0.6rem;
}

.buttons {
  display: flex;
  gap: 0.25rem;
}

.buttons .button {
  width: 2rem;
  padding: 0;
}

input {
  flex: 1 1 8rem;
}

.live {
  min-width: 10.5rem;
}
</style>
