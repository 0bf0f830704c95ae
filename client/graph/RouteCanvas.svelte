<script lang="ts">
import { mapTask } from '../../stream/graph/task.ts';
import Canvas from './Canvas.svelte';
import { drawMerged, drawUnrolled, type Scene } from './drawing.ts';
import { areaOf, layOut, MAX_ROUTE_STATES } from './layout.ts';
import { shortestRoute, statesAround, UNKNOWN } from './path.ts';

/** A task's route along one row, with a run's path and what lies around them. */
const {
  scene,
  unrolled = false,
  onselect,
}: { scene: Scene; unrolled?: boolean; onselect: (state: string) => void } = $props();
const { open, task, visits, selected } = $derived(scene);

const start = $derived(task?.start ?? open.graph.tasks[0]?.start ?? open.graph.states[0]?.id ?? UNKNOWN);
const seeds = $derived([
  start,
  ...(task ? mapTask(open.graph, task).states : []),
  ...visits.map(({ state }) => state),
]);
// As text, so that the layout is made again only when the set of states changes.
const drawnStates = $derived.by(() => {
  const around = statesAround(open, seeds, MAX_ROUTE_STATES);
  return JSON.stringify(
    selected && !around.includes(selected)
      ? statesAround(open, [selected, ...seeds], MAX_ROUTE_STATES)
      : around,
  );
});
const { places, parents } = $derived(
  layOut(JSON.parse(drawnStates), open.edgesFrom, task ? shortestRoute(open.graph, task) : [start]),
);
const drawing = $derived(unrolled ? drawUnrolled(scene) : drawMerged(scene, places, parents));

const whole = $derived(areaOf(drawing.nodes.map(({ position }) => position)));
const onPath = $derived(drawing.nodes.filter(({ data }) => unrolled || seeds.includes(data.state)));
const home = $derived(
  onPath.length > 0 ? areaOf(onPath.map(({ position }) => position)) : { x: 0, y: 0, width: 1, height: 1 },
);
</script>

<Canvas
  draw={() => drawing}
  {home}
  {whole}
  focus={selected && !unrolled ? places.get(selected) : undefined}
  {onselect}
/>
