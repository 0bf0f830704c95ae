<script lang="ts">
import { formatMeasure, formatShare } from '../../../stream/results/measures.ts';
import { counted } from '../../../stream/wording.ts';
import RunsLink from '../RunsLink.svelte';
import Section from '../Section.svelte';
import { useViewer } from '../viewer.svelte.ts';

const viewer = useViewer();
const { savings } = viewer.comparison;
</script>

<Section title="After a loop alarm" about="What stopping each run at its first loop alarm would have saved.">
  {#if 'lacks' in savings}
    <p>Not applicable. {savings.lacks}</p>
  {:else}
    <p>
      <RunsLink title="With a loop alarm" runs={() => viewer.runs(savings.ids)}
        >{counted(savings.runs, 'run')}</RunsLink
      >
      had an alarm, and went on for <b>{counted(savings.steps, 'step')}</b> ({formatShare(savings.stepShare)}
      of all steps).
      {#if savings.durationMs !== null}
        That took <b>{formatMeasure('durationMs', savings.durationMs)}</b> ({formatShare(savings.timeShare)}
        of all the time).
      {/if}
    </p>
    {#if savings.succeeded.length > 0}
      <p>
        <RunsLink title="Succeeded after an alarm" runs={() => viewer.runs(savings.succeeded)}
          >{counted(savings.succeeded.length, 'run')}</RunsLink
        >
        then succeeded, which stopping might have prevented.
      </p>
    {:else}
      <p>None of them went on to succeed.</p>
    {/if}
  {/if}
</Section>
