import { createHash } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import type { Graph } from '../../stream/graph/schema.ts';

/** A copy of a graph that never changes. Its `screenshots` are ids in the picture store. */
export interface StoredGraph {
  id: string;
  name: string;
  graph: Graph;
}

type Row = Omit<StoredGraph, 'graph'> & { body: string };

export class GraphStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Makes this the newest graph of its name. */
  put(name: string, graph: Graph): StoredGraph {
    const body = JSON.stringify(graph);
    const id = createHash('sha256').update(`${name}\n${body}`).digest('hex').slice(0, 16);
    this.#db.prepare('INSERT OR REPLACE INTO graphs VALUES (?, ?, ?, ?)').run(id, name, body, Date.now());
    return { id, name, graph };
  }

  /** By id, or the newest of that name. */
  find(key: string): StoredGraph | null {
    const row = this.#db
      .prepare<[{ key: string }], Row>(
        'SELECT * FROM graphs WHERE id = @key OR name = @key ORDER BY id = @key DESC, rowid DESC LIMIT 1',
      )
      .get({ key });
    return row ? fromRow(row) : null;
  }

  /** The newest graph of each name. */
  list(): StoredGraph[] {
    return this.#db
      .prepare<[], Row>('SELECT id, name, body, max(rowid) FROM graphs GROUP BY name ORDER BY name')
      .all()
      .map(fromRow);
  }
}

function fromRow({ id, name, body }: Row): StoredGraph {
  return { id, name, graph: JSON.parse(body) };
}
