import { type Graph, graphSchema, type Task } from '../../stream/graph/schema.ts';
import type { Fingerprint } from '../../stream/screens/fingerprint.ts';
import type { KnownState } from '../../stream/screens/matcher.ts';
import { decodePicture, readPictureFile } from '../capture/decode.ts';
import { messageOf, Problem } from '../problem.ts';
import { type Fault, problemOf } from './faults.ts';
import { readJsonFile } from './json-file.ts';
import { beside } from './read.ts';

/** A checked graph whose `screenshots` are paths that can be opened. */
export interface LoadedGraph {
  graph: Graph;
  states: KnownState[];
}

export async function loadGraph(file: string): Promise<LoadedGraph> {
  const { value: graph, placeOf } = await readJsonFile(file, graphSchema);
  const faults: Fault[] = [];
  const states: KnownState[] = [];

  for (const [stateAt, state] of graph.states.entries()) {
    const prints: Fingerprint[] = [];
    for (const [at, written] of state.screenshots.entries()) {
      try {
        const picture = beside(file, written);
        if (!picture) throw new Problem('invalid', `"${written}" leaves the graph's folder`, 'Copy it there');
        state.screenshots[at] = picture;
        prints.push((await decodePicture(await readPictureFile(picture), picture)).print);
      } catch (error) {
        faults.push({ path: ['states', stateAt, 'screenshots', at], message: messageOf(error) });
      }
    }
    states.push({ id: state.id, prints });
  }
  if (faults.length > 0) throw problemOf(faults, placeOf);
  return { graph, states };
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
