<script lang="ts">
import { GraduationCap, Hand } from '@lucide/svelte';
import { pause } from '../live/commands.ts';
import { feed } from '../live/feed.svelte.ts';
import type { Station } from '../live/fleet.svelte.ts';
import LiveScreen from '../parts/LiveScreen.svelte';
import DemonstrateDialog from './DemonstrateDialog.svelte';
import OperatorKeys from './OperatorKeys.svelte';
import TouchPad from './TouchPad.svelte';

/** A phone's live screen, which an operator may work while its gate is paused. It fills its parent. */
const { station }: { station: Station } = $props();
const { device } = $derived(station);
const { serial, gate, video } = $derived(device);

/** Only after asking for it, so that a stray click on a paused phone does nothing. */
let hasAsked = $state(false);
let isBriefing = $state(false);

const shown = $derived(station.run?.demonstration && station.run.status === 'running' ? station.run : null);
const isOperating = $derived(hasAsked || shown !== null);
const isAway = $derived(!feed.mayWrite || gate === 'stopped' || device.state !== 'device');

$effect(() => {
  if (gate !== 'paused') hasAsked = false;
});

async function takeOver(): Promise<void> {
  hasAsked = await pause(serial);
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
    <OperatorKeys {device} demonstration={shown?.id} />
  {:else}
    <div class="foot">
      <p class="muted">Live from <b>{video.source}</b>. {video.note}</p>
      <button class="button" type="button" disabled={isAway} onclick={takeOver}>
        <Hand size="0.9rem" />Take over
      </button>
      {#if station.run?.status !== 'running'}
        <button class="button" type="button" disabled={isAway} onclick={() => (isBriefing = true)}>
          <GraduationCap size="0.9rem" />Demonstrate
        </button>
      {/if}
    </div>
  {/if}
</div>

{#if isBriefing}
  <DemonstrateDialog {serial} onclose={() => (isBriefing = false)} />
{/if}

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
