import type { Database } from 'better-sqlite3';

/** Takes runs out of the database. It is the one exception to a log that only grows. */
export class Eraser {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns the pictures that no other run shows. */
  erase(run: string): string[] {
    const db = this.#db;
    return db.transaction(() => {
      const pictures = db
        .prepare<[string], string>('DELETE FROM run_pictures WHERE run = ? RETURNING picture')
        .pluck()
        .all(run);
      db.prepare('DELETE FROM events WHERE run = ?').run(run);
      db.prepare('DELETE FROM results WHERE run = ?').run(run);
      db.prepare('DELETE FROM runs WHERE id = ?').run(run);
      return pictures.filter((picture) => !this.isShown(picture));
    })();
  }

  isShown(picture: string): boolean {
    return this.#db.prepare('SELECT 1 FROM run_pictures WHERE picture = ?').get(picture) !== undefined;
  }

  /** Each version of each graph, as text that names its pictures. */
  graphTexts(): Iterable<string> {
    return this.#db
      .prepare<[], string>('SELECT body FROM graphs UNION ALL SELECT picture FROM ignored_screens')
      .pluck()
      .iterate();
  }

  /** Until this, the journal still holds what was erased. */
  clearJournal(): void {
    this.#db.pragma('wal_checkpoint(TRUNCATE)');
  }
}
