/** The graphs that runs can be measured against: those in the graphs folder, and those that were sent to us. */
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import type { TaskRef } from '../../stream/events.ts';
import type { Graph, Task } from '../../stream/graph/schema.ts';
import { readPictureFile } from '../capture/decode.ts';
import type { Eyes } from '../eyes/eyes.ts';
import type { Assignment } from '../eyes/guide.ts';
import { findTask, loadGraph, renamePictures } from '../files/graph-file.ts';
import { messageOf, Problem } from '../problem.ts';
import type { StoredGraph } from '../store/graph-store.ts';
import type { Store } from '../store/store.ts';

export interface StoredAssignment extends Assignment {
  ref: TaskRef;
}

export class GraphLibrary {
  readonly #store: Store;
  readonly #eyes: Eyes;
  readonly #folder: string | undefined;
  /** When each file that was read without fault had last been changed. */
  readonly #readAt = new Map<string, number>();

  constructor(store: Store, eyes: Eyes, folder: string | undefined) {
    this.#store = store;
    this.#eyes = eyes;
    this.#folder = folder;
  }

  /** Takes in the folder's new and changed graphs. Returns what is wrong with the others. */
  async scan(): Promise<string[]> {
    const faults: string[] = [];
    for (const file of await this.#files()) {
      try {
        const { mtimeMs } = await stat(file);
        if (this.#readAt.get(file) === mtimeMs) continue;
        const { graph } = await loadGraph(file, this.#eyes);
        const stored = await renamePictures(graph, async (picture) =>
          this.#store.pictures.put(await readPictureFile(picture), picture),
        );
        this.#store.graphs.put(graphName(file), stored);
        this.#readAt.set(file, mtimeMs);
      } catch (error) {
        faults.push(messageOf(error));
      }
    }
    return faults;
  }

  /** Takes a graph whose pictures are already in the store. */
  async add(name: string, graph: Graph): Promise<StoredGraph> {
    const { pictures, graphs } = this.#store;
    if (graph.states.some(({ uiDumps }) => uiDumps))
      throw new Problem(
        'invalid',
        '"uiDumps" names files, which cannot be sent',
        'Give their ids as "controls"',
      );
    for (const picture of graph.states.flatMap(({ screenshots }) => screenshots)) {
      if (!pictures.has(picture)) throw new Problem('not_found', `There is no picture "${picture}"`);
      await this.#eyes.check(pictures.fileOf(picture)).catch((error: unknown) => {
        throw new Problem('invalid', messageOf(error).replace(pictures.fileOf(picture), picture));
      });
    }
    return graphs.put(name, graph);
  }

  get(key: string): StoredGraph {
    const stored = this.#store.graphs.find(key);
    if (stored) return stored;
    const names = this.#store.graphs.list().map(({ name }) => name);
    const remedy =
      names.length > 0 ? `Name one of: ${names.join(', ')}` : 'Start Stepwatch with --graphs FOLDER';
    throw new Problem('not_found', `There is no graph "${key}"`, remedy);
  }

  async assign(key: string, taskId: string | undefined): Promise<StoredAssignment> {
    await this.scan();
    const { id, name, graph } = this.get(key);
    const task = findTask(graph, taskId, `The graph "${name}"`);
    const { states } = await renamePictures(graph, async (picture) => this.#store.pictures.fileOf(picture));
    const files = { key: id, states };
    await this.#eyes.study(files);
    return { graph, task, files, ref: refOf(id, graph, task) };
  }

  /** `NAME.json` and `NAME/graph.json`. */
  async #files(): Promise<string[]> {
    const folder = this.#folder;
    if (!folder) return [];
    const names = await readdir(folder).catch(() => {
      throw new Problem('not_found', `${folder} is not a folder that can be read`, 'Check --graphs');
    });
    return names
      .filter((name) => !name.startsWith('.'))
      .map((name) => path.join(folder, name, /\.json$/i.test(name) ? '' : 'graph.json'))
      .filter(existsSync);
  }
}

export function refOf(graphId: string, { states }: Graph, task: Task): TaskRef {
  const { id, instruction, scenario, capabilities, referenceState } = task;
  const reference = states.find((state) => state.id === referenceState)?.screenshots[0];
  return { graph: graphId, id, instruction, scenario, capabilities, reference };
}

export function graphName(file: string): string {
  const { name, dir } = path.parse(path.resolve(file));
  return name === 'graph' ? path.basename(dir) : name;
}
