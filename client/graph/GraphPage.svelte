<script lang="ts">
import GraphEditor from '../editor/GraphEditor.svelte';
import { graphSource, runSource } from '../live/sources.ts';
import Loaded from '../parts/Loaded.svelte';
import { route } from '../shell/route.svelte.ts';
import PathView from './PathView.svelte';

const { id }: { id: string } = $props();

const runId = $derived(route.param('run'));
const graph = $derived(graphSource(id));
const run = $derived(runId ? runSource(runId) : null);
</script>

<Loaded source={graph} name="the graph">
  {#snippet children(open)}
    {#if run}
      <Loaded source={run} name="the run">
        {#snippet children(report)}
          <PathView {open} run={report} />
        {/snippet}
      </Loaded>
    {:else}
      <GraphEditor source={graph} {open} isPinned={open.name !== id} />
    {/if}
  {/snippet}
</Loaded>
