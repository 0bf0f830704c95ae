<script lang="ts">
import { untrack } from 'svelte';
import type { RunReport } from '../../stream/report.ts';
import { eventSource } from '../live/sources.ts';
import Inspector from './Inspector.svelte';
import Metrics from './Metrics.svelte';
import { Playhead } from './playhead.svelte.ts';
import RunHeader from './RunHeader.svelte';
import Stage from './Stage.svelte';
import StepList from './StepList.svelte';
import { eventsByStep } from './step-events.ts';
import Timeline from './Timeline.svelte';
import Transport from './Transport.svelte';

const { run }: { run: RunReport } = $props();

// The page is made anew for another run.
const playhead = untrack(() => new Playhead(run));
const source = untrack(() => eventSource({ run: run.id }));

const events = $derived(eventsByStep(run.steps, source.value ?? []));

$effect(() => source.open());
$effect(() => playhead.play());
</script>

<div class="page">
  <RunHeader {run} />
  <section class="timeline panel" aria-label="Timeline">
    <Timeline {run} {playhead} {events} />
    <Transport {run} {playhead} />
  </section>
  <div class="columns">
    <StepList {run} {playhead} />
    <Stage {run} step={playhead.shown} />
    <div class="side">
      <Metrics {run} />
      <Inspector {run} {playhead} {events} {source} />
    </div>
  </div>
</div>

<style>
.page {
  height: 100%;
  min-height: 46rem;
}

.columns {
  display: grid;
  flex: 1;
  grid-template: minmax(0, 1fr) / minmax(17rem, 1fr) minmax(0, 1.5fr) minmax(21rem, 1.2fr);
  gap: 0.75rem;
  min-height: 0;
}

.side {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  gap: 0.75rem;
}

@media (max-width: 1050px) {
  .page {
    height: auto;
  }

  .columns {
    grid-template: min(32rem, 125vw) auto fit-content(26rem) / minmax(0, 1fr);
  }

  .columns > :global(:first-child) {
    order: 1;
  }
}
</style>
