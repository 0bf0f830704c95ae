import type { Database } from 'better-sqlite3';

/** How far in the event log each of its followers has got. */
export class CursorStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  get(name: string): number | undefined {
    return this.#db.prepare<[string], number>('SELECT seq FROM cursors WHERE name = ?').pluck().get(name);
  }

  set(name: string, seq: number): void {
    this.#db.prepare('REPLACE INTO cursors VALUES (?, ?)').run(name, seq);
  }
}
