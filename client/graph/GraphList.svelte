<script lang="ts">
import { counted } from '../format.ts';
import { graphListSource } from '../live/sources.ts';
import Loaded from '../parts/Loaded.svelte';
import { hrefOf } from '../shell/route.svelte.ts';
import NoGraphs from './NoGraphs.svelte';

const source = graphListSource();
</script>

<div class="page">
  <h1>Graphs</h1>
  <Loaded {source} name="the graphs">
    {#snippet children({ graphs, faults })}
      {#each faults as fault}
        <p class="fault panel" data-tone="loop"><b>A graph was left out.</b> {fault}</p>
      {/each}
      {#each graphs as { id, name, app, stateCount, tasks } (id)}
        <section class="panel">
          <h2><a href={hrefOf('graphs', id)}>{name}</a></h2>
          <p class="muted">
            {[app, counted(stateCount, 'state'), counted(tasks.length, 'task')].filter(Boolean).join(' · ')}
          </p>
          {#each tasks as task (task.id)}
            <p><a href={hrefOf('graphs', id, { task: task.id })}>{task.id}</a> {task.instruction}</p>
          {/each}
        </section>
      {:else}
        <NoGraphs />
      {/each}
    {/snippet}
  </Loaded>
</div>

<style>
.panel {
  display: grid;
  gap: 0.3rem;
  padding: 0.9rem 1rem;
  overflow-wrap: anywhere;
}

.fault {
  background: var(--wash);
  white-space: pre-line;
}

p a {
  margin-right: 0.5rem;
}
</style>
