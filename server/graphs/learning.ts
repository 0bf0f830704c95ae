/** Looks at a run's pictures, and learns a task from it. */
import { randomUUID } from 'node:crypto';
import { type Lesson, learn, type Wish } from '../../stream/graph/learn/learn.ts';
import { type Scene, scenesOf } from '../../stream/graph/learn/walk.ts';
import type { Graph } from '../../stream/graph/schema.ts';
import type { RunReport } from '../../stream/report.ts';
import type { Eyes, StateFiles } from '../eyes/eyes.ts';
import { isApp } from '../monitor/traces.ts';
import { Problem } from '../problem.ts';
import { checked } from './checked.ts';

export interface Classroom {
  eyes: Eyes;
  /** The graph so far. */
  known: { graph: Graph; files: StateFiles } | null;
  /** Where a picture of the run is. */
  fileOf(picture: string): string;
}

/** A run of more is no example of one task. */
const MAX_STEPS = 500;

export async function learnFrom(
  run: RunReport,
  wish: Wish,
  room: Classroom,
): Promise<{ graph: Graph; lesson: Lesson }> {
  const { eyes, known, fileOf } = room;
  if (run.status === 'running')
    throw new Problem('conflict', `Run ${run.id} is still going`, 'Learn from it once it has ended');
  if (run.steps.length > MAX_STEPS)
    throw new Problem(
      'too_large',
      `Run ${run.id} has more than the ${MAX_STEPS} steps that a task is learnt from`,
    );

  const found = scenesOf(run);
  const sorted = await eyes.sort(
    known?.files ?? null,
    found.map(({ picture, hints }) => ({ file: fileOf(picture), hints })),
  );
  const scenes = sorted.map((each, at) => ({ ...(found[at] as Scene), ...each }));
  const views = await viewsOf(
    scenes.filter(({ quality }) => quality === 'readable'),
    room,
  );
  const survey = { scenes, isSameView: (a: string, b: string) => views.get(a) === views.get(b) };

  const learnt = checked(() => learn(known?.graph ?? null, run, survey, wish));
  learnt.graph.app ??= appOf(run);
  return learnt;
}

async function viewsOf(scenes: Scene[], { eyes, fileOf }: Classroom): Promise<Map<string, number | null>> {
  const watch = randomUUID();
  const views = new Map<string, number | null>();
  await eyes.startWatch(watch, null);
  try {
    for (const { picture } of scenes) views.set(picture, (await eyes.look(watch, fileOf(picture))).view);
    return views;
  } finally {
    await eyes.endWatch(watch);
  }
}

/** The app in which the run took the most steps. */
export function appOf({ steps }: RunReport): string | undefined {
  const apps = steps
    .filter(Boolean)
    .flatMap(
      ({ action, hints }) =>
        hints?.after?.activity?.replace(/\/.*/, '') ?? (action.type === 'launch' ? action.package : []),
    )
    .filter(isApp);
  const timesOf = (app: string): number => apps.filter((each) => each === app).length;
  return [...new Set(apps)].sort((a, b) => timesOf(b) - timesOf(a))[0];
}
