<script lang="ts">
import type { StepRecord } from '../../stream/events.ts';
import type { RunReport } from '../../stream/report.ts';
import { describeAction } from '../../stream/wording.ts';
import { pictureUrl } from '../live/api.ts';
import Screen from '../parts/Screen.svelte';
import Tabs from '../parts/Tabs.svelte';
import { route } from '../shell/route.svelte.ts';

const SIDES = { before: 'Before', action: 'Action', after: 'After' };

const { run, step }: { run: RunReport; step: StepRecord | undefined } = $props();

const side = $derived(
  (['before', 'after'] as const).find((each) => each === route.param('side')) ?? 'action',
);
const urlOf = (picture: string | null): string | null => picture && pictureUrl(picture);

function whyNoAfter({ action, evidence }: StepRecord): string {
  if (action.type === 'complete') return 'The agent has finished';
  if (evidence.screen === 'protected') return 'The app forbids screenshots here';
  return evidence.fault ?? 'No picture was taken after this step';
}
</script>

<section aria-label="Screen">
  <Tabs label="Picture" options={SIDES} value={side} onselect={(side) => route.set({ side })} />
  <div class="pictures">
    {#if !step}
      <figure><Screen src={urlOf(run.picture)} alt="The screen" absent="No picture yet" /></figure>
    {:else}
      {#if side !== 'after'}
        <figure>
          <Screen
            src={urlOf(step.before)}
            alt="Before step {step.index}"
            absent="No picture was taken before this step"
            marks={side === 'action' ? step : undefined}
          />
          <figcaption class="clip">{side === 'action' ? describeAction(step.action) : 'before'}</figcaption>
        </figure>
      {/if}
      {#if side !== 'before'}
        <figure>
          <Screen src={urlOf(step.after)} alt="After step {step.index}" absent={whyNoAfter(step)} />
          <figcaption>after</figcaption>
        </figure>
      {/if}
    {/if}
  </div>
</section>

<style>
section,
figure {
  display: grid;
  justify-items: center;
  gap: 0.4rem;
}

section {
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
}

.pictures {
  display: flex;
  gap: 0.75rem;
  width: 100%;
}

figure {
  flex: 1;
  grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
}

figcaption {
  max-width: 100%;
  color: var(--muted);
  font-size: 0.8125rem;
}
</style>
