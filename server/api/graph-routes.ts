import { Hono } from 'hono';
import { z } from 'zod';
import { graphSchema } from '../../stream/graph/schema.ts';
import { MEGABYTE } from '../files/read.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { messageOf } from '../problem.ts';
import type { StoredGraph } from '../store/graph-store.ts';
import { json } from './input.ts';

/** A graph in a list. */
export interface GraphSummary {
  id: string;
  name: string;
  app: string | null;
  stateCount: number;
  tasks: { id: string; instruction: string }[];
}

const upload = z.strictObject({ name: z.string().min(1).max(200), graph: graphSchema });

export function graphRoutes({ graphs, store }: Monitor) {
  return new Hono()
    .get('/', async (c) => {
      const faults = await graphs.scan().catch((error: unknown) => [messageOf(error)]);
      return c.json({ graphs: store.graphs.list().map(summarise), faults });
    })
    .post('/', json(upload, 32 * MEGABYTE), async (c) => {
      const { name, graph } = c.req.valid('json');
      return c.json(summarise(await graphs.add(name, graph)), 201);
    })
    .get('/:id', (c) => c.json(graphs.get(c.req.param('id'))));
}

function summarise({ id, name, graph }: StoredGraph): GraphSummary {
  const tasks = graph.tasks.map((task) => ({ id: task.id, instruction: task.instruction }));
  return { id, name, app: graph.app ?? null, stateCount: graph.states.length, tasks };
}
