<script lang="ts">
import { Smartphone } from '@lucide/svelte';
import { attachTask, setNextTask } from '../live/commands.ts';
import { feed } from '../live/feed.svelte.ts';
import { fleet, type Station } from '../live/fleet.svelte.ts';
import { hrefOf, route } from '../shell/route.svelte.ts';

/** Has a phone's run labelled against a task: the one that is going, or else the next. */
const { graph, task }: { graph: string; task: string } = $props();

const stations = $derived(
  fleet.stations.filter(({ device }) => device.state === 'device' && !device.exploration),
);

async function use({ device, run }: Station): Promise<void> {
  if (run?.status === 'running') {
    if (await attachTask(run.id, graph, task)) route.go(hrefOf('runs', run.id));
  } else if (await setNextTask(device.serial, { graph, task })) {
    route.go('/');
  }
}
</script>

{#if stations.length > 0}
  <h3>Label a live run with it</h3>
  <div class="row">
    {#each stations as station (station.device.serial)}
      <button
        class="button small"
        type="button"
        data-tone="accent"
        disabled={!feed.mayWrite}
        onclick={() => use(station)}
      >
        <Smartphone size="0.85rem" />{station.run?.status === 'running' ? 'The run on' : 'The next run on'}
        {station.device.serial}
      </button>
    {/each}
  </div>
{/if}
