<script lang="ts">
import { graphSource, runSource } from '../live/sources.ts';
import Loaded from '../parts/Loaded.svelte';
import { route } from '../shell/route.svelte.ts';
import GraphView from './GraphView.svelte';

const { id }: { id: string } = $props();

const runId = $derived(route.param('run'));
const graph = $derived(graphSource(id));
const run = $derived(runId ? runSource(runId) : null);
</script>

<Loaded source={graph} name="the graph">
  {#snippet children(stored)}
    {#if run}
      <Loaded source={run} name="the run">
        {#snippet children(report)}
          <GraphView {stored} run={report} />
        {/snippet}
      </Loaded>
    {:else}
      <GraphView {stored} run={null} />
    {/if}
  {/snippet}
</Loaded>
