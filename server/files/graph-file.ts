import { randomUUID } from 'node:crypto';
import { type Graph, graphSchema, type Task } from '../../stream/graph/schema.ts';
import type { Eyes, StateFiles } from '../eyes/eyes.ts';
import { messageOf, Problem } from '../problem.ts';
import { type Fault, type Path, problemOf } from './faults.ts';
import { readJsonFile } from './json-file.ts';
import { beside } from './read.ts';
import { readControls } from './ui-dump-file.ts';

/** A checked graph. Its `screenshots` are paths that can be opened, and its `uiDumps` have become `controls`. */
export interface LoadedGraph {
  graph: Graph;
  files: StateFiles;
}

export async function loadGraph(file: string, eyes: Eyes): Promise<LoadedGraph> {
  const { value: graph, placeOf } = await readJsonFile(file, graphSchema);
  const faults: Fault[] = [];
  const open = async (written: string, path: Path, use: (file: string) => Promise<void>): Promise<void> => {
    try {
      const inside = beside(file, written);
      if (!inside) throw new Problem('invalid', `"${written}" leaves the graph's folder`, 'Copy it there');
      await use(inside);
    } catch (error) {
      faults.push({ path, message: messageOf(error) });
    }
  };

  for (const [stateAt, state] of graph.states.entries()) {
    for (const [at, written] of state.screenshots.entries()) {
      await open(written, ['states', stateAt, 'screenshots', at], async (picture) => {
        state.screenshots[at] = picture;
        await eyes.check(picture);
      });
    }
    for (const [at, written] of (state.uiDumps ?? []).entries()) {
      await open(written, ['states', stateAt, 'uiDumps', at], async (dump) => {
        state.controls = [...(state.controls ?? []), await readControls(dump)];
      });
    }
    delete state.uiDumps;
  }
  if (faults.length > 0) throw problemOf(faults, placeOf);
  return { graph, files: { key: randomUUID(), states: graph.states } };
}

/** A graph with a single task needs no `id`. */
export function findTask(graph: Graph, id: string | undefined, graphName: string): Task {
  const { tasks } = graph;
  const task = id === undefined && tasks.length === 1 ? tasks[0] : tasks.find((each) => each.id === id);
  if (task) return task;
  if (tasks.length === 0) throw new Problem('invalid', `${graphName} has no tasks`, 'Add one under "tasks"');
  const remedy = `Name one of: ${tasks.map((each) => each.id).join(', ')}`;
  throw id === undefined
    ? new Problem('usage', `${graphName} has several tasks`, remedy)
    : new Problem('not_found', `${graphName} has no task "${id}"`, remedy);
}

/** The same graph with other names for its pictures. */
export async function renamePictures(
  graph: Graph,
  rename: (picture: string) => Promise<string>,
): Promise<Graph> {
  const copy = structuredClone(graph);
  for (const { screenshots } of copy.states) {
    for (const [at, picture] of screenshots.entries()) screenshots[at] = await rename(picture);
  }
  return copy;
}
