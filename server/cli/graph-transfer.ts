/** Takes graphs to and from files and the library. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import pino from 'pino';
import type { Graph } from '../../stream/graph/schema.ts';
import { answer, type Client } from '../api/client.ts';
import type { GraphSummary } from '../api/graph-routes.ts';
import { readPictureFile } from '../capture/decode.ts';
import { createEyes } from '../eyes/eyes.ts';
import { graphFileIn, graphName, loadGraph, renamePictures, saveGraph } from '../files/graph-file.ts';
import { noGraph } from '../graphs/library.ts';
import { peekAtStore } from '../store/store.ts';
import { warn } from './terminal.ts';

/** What is no file is taken for the name of a graph in the library. */
export function isGraphName(given: string): boolean {
  return !existsSync(graphFileIn(given)) && !/[\\/]|\.json$/i.test(given);
}

/** A file, or a graph of the library. Either way its `screenshots` are paths. */
export async function openGraph(given: string, data: string): Promise<{ name: string; graph: Graph }> {
  if (!isGraphName(given) || !existsSync(path.join(data, 'stepwatch.db')))
    return { name: graphName(given), graph: (await loadGraph(given, createEyes(data))).graph };
  const store = peekAtStore(data, pino({ enabled: false }));
  try {
    const stored = store.graphs.find(given);
    if (!stored) throw noGraph(given, store);
    return {
      name: stored.name,
      graph: await renamePictures(stored.graph, async (id) => store.pictures.fileOf(id)),
    };
  } finally {
    store.close();
  }
}

export async function writeGraph(graph: Graph, file: string): Promise<void> {
  const kept = await saveGraph(graph, file);
  if (kept) warn(`What ${file} held before is in ${kept}.`);
}

/** With `keepEdits`, a graph that was sent before does not go on top of the edits made since. */
export async function sendGraph(
  api: Client,
  name: string,
  local: Graph,
  keepEdits = false,
): Promise<GraphSummary> {
  const graph = await renamePictures(local, async (picture) => {
    const body = new Uint8Array(await readPictureFile(picture));
    return (await answer(api.pictures.$post(undefined, { init: { body } }))).id;
  });
  return answer(api.graphs.$post({ json: { name, graph, keepEdits } }));
}
