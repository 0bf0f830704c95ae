<script lang="ts">
import { SvelteFlowProvider } from '@xyflow/svelte';
import type { StoredGraph } from '../../server/store/graph-store.ts';
import { mapTask } from '../../stream/graph/task.ts';
import type { RunReport } from '../../stream/report.ts';
import { titleOf } from '../format.ts';
import ClassBadge from '../parts/ClassBadge.svelte';
import Tabs from '../parts/Tabs.svelte';
import { hrefOf, route } from '../shell/route.svelte.ts';
import Canvas from './Canvas.svelte';
import { drawMerged, drawUnrolled } from './drawing.ts';
import { layOut } from './layout.ts';
import { shortestRoute, statesAround, UNKNOWN, visitsOf } from './path.ts';
import StateList from './StateList.svelte';

/** A larger graph is drawn around the task, the run and the selected state. */
const MAX_DRAWN_STATES = 60;

const { stored, run }: { stored: StoredGraph; run: RunReport | null } = $props();

const graph = $derived($state.snapshot(stored.graph) as StoredGraph['graph']);
const task = $derived(graph.tasks.find(({ id }) => id === (run?.task?.id ?? route.param('task'))));
const visits = $derived(visitsOf(run?.steps ?? []));
const scene = $derived({ graph, task, visits });
const view = $derived(run && route.param('view') === 'unrolled' ? 'unrolled' : 'merged');
const selected = $derived(route.param('node') === '?' ? UNKNOWN : route.param('node'));

const start = $derived(task?.start ?? graph.tasks[0]?.start ?? graph.states[0]?.id ?? UNKNOWN);
const seeds = $derived([
  start,
  ...(task ? mapTask(graph, task).states : []),
  ...visits.map(({ state }) => state),
]);
// As text, so that the layout is made again only when the set of states changes.
const drawnStates = $derived.by(() => {
  const around = statesAround(graph, seeds, MAX_DRAWN_STATES);
  return JSON.stringify(
    selected && !around.includes(selected)
      ? statesAround(graph, [selected, ...seeds], MAX_DRAWN_STATES)
      : around,
  );
});
const layout = $derived(
  layOut(JSON.parse(drawnStates), graph.edges, task ? shortestRoute(graph, task) : [start]),
);
const drawing = $derived(view === 'unrolled' ? drawUnrolled(scene) : drawMerged(scene, layout));

function select(state: string | null): void {
  route.set({ node: state === UNKNOWN ? '?' : state });
}
</script>

<div class="page">
  <header class="row">
    <h1>{stored.name}</h1>
    {#if run}
      <a class="grow clip" href={hrefOf('runs', run.id)}>{titleOf(run)}</a>
      <Tabs
        label="View"
        options={{ merged: 'Merged', unrolled: 'Unrolled' }}
        value={view}
        onselect={(view) => route.set({ view })}
      />
    {:else}
      <span class="grow"></span>
      <select
        class="field"
        aria-label="Task"
        value={task?.id ?? ''}
        onchange={({ currentTarget }) => route.set({ task: currentTarget.value })}
      >
        <option value="">No task</option>
        {#each graph.tasks as { id, instruction } (id)}
          <option value={id}>{instruction || id}</option>
        {/each}
      </select>
    {/if}
  </header>
  <div class="columns">
    <div class="canvas panel">
      {#key view}
        <SvelteFlowProvider><Canvas {drawing} onselect={select} /></SvelteFlowProvider>
      {/key}
    </div>
    <StateList {scene} {run} {selected} onselect={select} />
  </div>
  <p class="legend row muted">
    {#if run}
      <ClassBadge of="on_path" /><ClassBadge of="deviation" /><ClassBadge of="loop" />
      <span>Numbers are steps. A dashed line is not in the graph.</span>
    {/if}
    {#if task && view === 'merged'}
      <span>The blue band is the task's shortest route.</span>
    {/if}
    {#if graph.states.length > MAX_DRAWN_STATES}
      <span>Only part of the graph is drawn; pick a state to see its surroundings.</span>
    {/if}
  </p>
</div>

<style>
.page {
  height: 100%;
}

.columns {
  display: grid;
  flex: 1;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr) 17rem;
  gap: 0.75rem;
  min-height: 0;
}

.canvas {
  --xy-attribution-background-color: transparent;
  overflow: hidden;
}

.legend {
  font-size: 0.8125rem;
}

@media (max-width: 900px) {
  .page {
    height: auto;
  }

  .columns {
    grid-template: 26rem auto / minmax(0, 1fr);
  }
}
</style>
