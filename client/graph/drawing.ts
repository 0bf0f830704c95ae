/** Turns a graph, a task and a run's visits into the nodes and edges that are drawn. */
import { type Edge as FlowEdge, type Node as FlowNode, Position } from '@xyflow/svelte';
import type { StepRecord } from '../../stream/events.ts';
import type { Graph, Task } from '../../stream/graph/schema.ts';
import { mapTask } from '../../stream/graph/task.ts';
import { classOf, type StepClass } from '../../stream/wording.ts';
import { arc, type Curve, type Layout, NODE, type Point } from './layout.ts';
import { pairKey, shortestRoute, UNKNOWN, type Visit } from './path.ts';

export type StateNode = FlowNode<
  { state: string; name: string; picture: string | null; marks: string[]; visits: number; isAside: boolean },
  'state'
>;

export type MoveEdge = FlowEdge<
  { curve: Curve; steps: number[]; tone: StepClass | null; isOnRoute: boolean; isAbsent: boolean },
  'move'
>;

export interface Drawing {
  nodes: StateNode[];
  edges: MoveEdge[];
}

export interface Scene {
  graph: Graph;
  task: Task | undefined;
  visits: Visit[];
}

const WORST_FIRST: StepClass[] = ['loop', 'deviation', 'on_path', 'unscored'];
/** The library draws no edge without these, though our curves do not use them. */
const HANDLES: StateNode['handles'] = [
  { type: 'source', position: Position.Right, x: 0, y: 0 },
  { type: 'target', position: Position.Left, x: 0, y: 0 },
];
const UNROLLED = { columns: 8, gapX: 64, gapY: 60 };

export function nameOf({ states }: Graph, state: string): string {
  return state === UNKNOWN ? 'Unknown screen' : (states.find(({ id }) => id === state)?.name ?? state);
}

/** Each state once, with the number of its visits. */
export function drawMerged(scene: Scene, places: Layout): Drawing {
  const { graph, task, visits } = scene;
  const inTask = task && mapTask(graph, task).states;
  const nodes = [...places].flatMap(([state, place]) => {
    const own = visits.filter((visit) => visit.state === state);
    if (state === UNKNOWN && own.length === 0) return [];
    const picture =
      graph.states.find(({ id }) => id === state)?.screenshots[0] ?? own.at(-1)?.picture ?? null;
    const isAside = inTask !== undefined && !inTask.has(state) && own.length === 0;
    const marks = marksOf(state, task, state === visits.at(-1)?.state);
    return nodeOf(nodeId(state), place, {
      state,
      name: nameOf(graph, state),
      picture,
      marks,
      visits: own.length,
      isAside,
    });
  });

  const pairs = new Map(
    graph.edges.map(({ from, to }) => [
      pairKey(from, to),
      { from, to, isAbsent: false, steps: [] as StepRecord[] },
    ]),
  );
  for (const [at, { state: to, step }] of visits.entries()) {
    const from = visits[at - 1]?.state;
    if (from === undefined || !step) continue;
    const pair = pairs.get(pairKey(from, to)) ?? { from, to, isAbsent: true, steps: [] };
    pairs.set(pairKey(from, to), pair);
    pair.steps.push(step);
  }
  const route = task ? shortestRoute(graph, task) : [];
  const edges = [...pairs.values()].flatMap(({ from, to, isAbsent, steps }) => {
    const [a, b] = [places.get(from), places.get(to)];
    if (!a || !b) return [];
    return edgeOf(nodeId(from), nodeId(to), steps, {
      curve: arc(a, b),
      isOnRoute: route.some((state, at) => state === from && route[at + 1] === to),
      isAbsent,
    });
  });
  return { nodes, edges };
}

/** Each visit by itself with the run's own picture, in rows that wind down the page. */
export function drawUnrolled({ graph, task, visits }: Scene): Drawing {
  const known = new Set(graph.edges.map(({ from, to }) => pairKey(from, to)));
  const placeOf = (at: number): Point => {
    const [row, column] = [Math.floor(at / UNROLLED.columns), at % UNROLLED.columns];
    const across = row % 2 === 0 ? column : UNROLLED.columns - 1 - column;
    return { x: across * (NODE.width + UNROLLED.gapX), y: row * (NODE.height + UNROLLED.gapY) };
  };
  const nodes = visits.map(({ state, picture }, at) => {
    const marks = marksOf(state, task, at === visits.length - 1);
    return nodeOf(String(at), placeOf(at), {
      state,
      name: nameOf(graph, state),
      picture,
      marks,
      visits: 0,
      isAside: false,
    });
  });
  const edges = visits.flatMap(({ state, step }, at) => {
    if (!step) return [];
    const isAbsent = !known.has(pairKey(visits[at - 1]?.state ?? UNKNOWN, state));
    return edgeOf(String(at - 1), String(at), [step], {
      curve: arc(placeOf(at - 1), placeOf(at), 0),
      isOnRoute: false,
      isAbsent,
    });
  });
  return { nodes, edges };
}

function marksOf(state: string, task: Task | undefined, isCurrent: boolean): string[] {
  const marks = { Start: state === task?.start, Goal: task?.goals.includes(state), Now: isCurrent };
  return Object.entries(marks).flatMap(([mark, applies]) => (applies ? mark : []));
}

/** The library puts ids into selectors, so they must be plain. */
function nodeId(state: string): string {
  return `s${[...state].map((letter) => letter.codePointAt(0)).join('_')}`;
}

function nodeOf(id: string, position: Point, data: StateNode['data']): StateNode {
  return { id, type: 'state', position, ...NODE, measured: NODE, handles: HANDLES, data };
}

function edgeOf(
  source: string,
  target: string,
  steps: StepRecord[],
  data: Pick<NonNullable<MoveEdge['data']>, 'curve' | 'isOnRoute' | 'isAbsent'>,
): MoveEdge {
  const tone = WORST_FIRST.find((each) => steps.some((step) => classOf(step) === each)) ?? null;
  return {
    id: `${source}-${target}`,
    type: 'move',
    source,
    target,
    data: { ...data, steps: steps.map(({ index }) => index), tone },
  };
}
