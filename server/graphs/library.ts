/** The graphs that runs can be measured against: those in the graphs folder, and those that were sent to us. */
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import type { TaskRef } from '../../stream/events.ts';
import type { Graph } from '../../stream/graph/schema.ts';
import type { KnownState } from '../../stream/screens/matcher.ts';
import { decodePicture, readPictureFile } from '../capture/decode.ts';
import type { Assignment } from '../capture/recognise.ts';
import { findTask, loadGraph, renamePictures } from '../files/graph-file.ts';
import { messageOf, Problem } from '../problem.ts';
import type { StoredGraph } from '../store/graph-store.ts';
import type { Store } from '../store/store.ts';

export interface StoredAssignment extends Assignment {
  ref: TaskRef;
}

const GRAPHS_IN_MEMORY = 8;

export class GraphLibrary {
  readonly #store: Store;
  readonly #folder: string | undefined;
  readonly #states = new Map<string, KnownState[]>();
  /** When each file that was read without fault had last been changed. */
  readonly #readAt = new Map<string, number>();

  constructor(store: Store, folder: string | undefined) {
    this.#store = store;
    this.#folder = folder;
  }

  /** Takes in the folder's new and changed graphs. Returns what is wrong with the others. */
  async scan(): Promise<string[]> {
    const faults: string[] = [];
    for (const file of await this.#files()) {
      try {
        const { mtimeMs } = await stat(file);
        if (this.#readAt.get(file) === mtimeMs) continue;
        const { graph, states } = await loadGraph(file);
        const stored = await renamePictures(graph, async (picture) =>
          this.#store.pictures.put(await readPictureFile(picture), picture),
        );
        this.#remember(this.#store.graphs.put(graphName(file), stored).id, states);
        this.#readAt.set(file, mtimeMs);
      } catch (error) {
        faults.push(messageOf(error));
      }
    }
    return faults;
  }

  /** Takes a graph whose pictures are already in the store. */
  async add(name: string, graph: Graph): Promise<StoredGraph> {
    const states = await this.#fingerprint(graph);
    const stored = this.#store.graphs.put(name, graph);
    this.#remember(stored.id, states);
    return stored;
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
    const states = this.#states.get(id) ?? (await this.#fingerprint(graph));
    this.#remember(id, states);
    return { graph, task, states, ref: { graph: id, id: task.id, instruction: task.instruction } };
  }

  async #fingerprint(graph: Graph): Promise<KnownState[]> {
    const states: KnownState[] = [];
    for (const { id, screenshots } of graph.states) {
      const decoding = screenshots.map(async (each) =>
        decodePicture(await this.#store.pictures.read(each), each),
      );
      states.push({ id, prints: (await Promise.all(decoding)).map(({ print }) => print) });
    }
    return states;
  }

  #remember(id: string, states: KnownState[]): void {
    this.#states.delete(id);
    this.#states.set(id, states);
    for (const old of [...this.#states.keys()].slice(0, -GRAPHS_IN_MEMORY)) this.#states.delete(old);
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

export function graphName(file: string): string {
  const { name, dir } = path.parse(path.resolve(file));
  return name === 'graph' ? path.basename(dir) : name;
}
