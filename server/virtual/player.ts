/** What a virtual phone shows: a graph, whose edges it follows, or a recorded run, which it plays step by step. */
import type { Action, Size } from '../../stream/actions.ts';
import { fitsEdge } from '../../stream/graph/edge-fit.ts';
import type { Edge, Graph } from '../../stream/graph/schema.ts';
import type { Hints } from '../../stream/screens/match/hints.ts';
import type { RecordedRun } from '../files/run-folder.ts';

export interface Player {
  /** Null if it is that of the pictures. */
  readonly size: Size | null;
  readonly app: string | null;
  /** The file on the screen. */
  readonly picture: string | null;
  /** What its source knows about that screen. */
  readonly hints: Hints;
  /** A screenshot is being taken. These are the actions since the one before. */
  advance(actions: Action[]): void;
  rewind(): void;
}

export function playGraph(graph: Graph): Player {
  const start = graph.tasks[0]?.start ?? graph.states[0]?.id;
  let state = start;

  function follow(action: Action): void {
    const [edge] = graph.edges
      .filter((each) => each.from === state && fitsEdge(action, each))
      .sort((a, b) => detailOf(b) - detailOf(a));
    if (edge) state = edge.to;
    else if (action.type === 'stop_app') state = start;
    else if (action.type === 'double_tap')
      for (let taps = 0; taps < 2; taps++) follow({ ...action, type: 'tap' });
  }

  return {
    size: graph.screen ?? null,
    app: graph.app ?? null,
    get picture() {
      return graph.states.find(({ id }) => id === state)?.screenshots[0] ?? null;
    },
    get hints() {
      const { activities, controls } = graph.states.find(({ id }) => id === state) ?? {};
      return { activity: activities?.[0], controls: controls?.[0] };
    },
    advance(actions) {
      for (const action of actions.length > 0 ? actions : [{ type: 'wait' } as const]) follow(action);
    },
    rewind() {
      state = start;
    },
  };
}

export function playRun({ screen, steps }: RecordedRun): Player {
  let done = 0;
  let looked = false;
  const isWaitNext = (): boolean => steps[done]?.action.type === 'wait';

  return {
    size: screen,
    app: null,
    get picture() {
      return steps.slice(0, done).findLast(({ after }) => after)?.after ?? steps[0]?.before ?? null;
    },
    get hints() {
      return steps[done]?.hints ?? {};
    },
    advance(actions) {
      if (actions.length > 0) while (isWaitNext()) done += 1;
      if (actions.length > 0 || (looked && isWaitNext())) done += 1;
      looked = true;
    },
    rewind() {
      done = 0;
      looked = false;
    },
  };
}

/** An edge that names its control wins over one that takes any tap. */
function detailOf({ action }: Edge): number {
  return Object.values(action).filter((value) => value !== undefined).length;
}
