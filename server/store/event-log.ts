import type { Database, Statement } from 'better-sqlite3';
import { type Observable, Subject } from 'rxjs';
import type { Event, LoggedEvent } from '../../stream/events.ts';

export interface Origin {
  at: number;
  serial: string | null;
  run: string | null;
}

export interface EventQuery {
  run?: string;
  serial?: string;
  after?: number;
  limit?: number;
  /** Which come first. */
  order?: 'oldest' | 'newest';
}

type Row = Origin & { seq: number; body: string };

/** The append-only list of all events, numbered across runs and phones. */
export class EventLog {
  readonly #db: Database;
  readonly #insert: Statement<[Origin & { body: string }]>;
  readonly #lastSeq: Statement<[], number | null>;
  readonly #atomically: (work: () => LoggedEvent) => LoggedEvent;
  readonly #stored$ = new Subject<LoggedEvent>();

  constructor(db: Database) {
    this.#db = db;
    this.#insert = db.prepare(
      'INSERT INTO events (at, serial, run, body) VALUES (@at, @serial, @run, @body)',
    );
    this.#atomically = db.transaction((work: () => LoggedEvent) => work());
    this.#lastSeq = db.prepare<[], number | null>('SELECT max(seq) FROM events').pluck();
  }

  /** Each event, once it is stored. */
  get event$(): Observable<LoggedEvent> {
    return this.#stored$;
  }

  get lastSeq(): number {
    return this.#lastSeq.get() ?? 0;
  }

  /** `alongside` writes what must be stored with the event or not at all. */
  append(event: Event, origin: Origin, alongside?: (logged: LoggedEvent) => void): void {
    const logged = this.#atomically(() => {
      const { lastInsertRowid } = this.#insert.run({ ...origin, body: JSON.stringify(event) });
      const numbered = { ...event, ...origin, seq: Number(lastInsertRowid) };
      alongside?.(numbered);
      return numbered;
    });
    this.#stored$.next(logged);
  }

  read({ run, serial, after = 0, limit = -1, order }: EventQuery): LoggedEvent[] {
    const conditions = ['seq > @after', run && 'run = @run', serial && 'serial = @serial'].filter(Boolean);
    return this.#db
      .prepare<[EventQuery], Row>(
        `SELECT * FROM events WHERE ${conditions.join(' AND ')} ORDER BY seq ${order === 'newest' ? 'DESC' : ''} LIMIT @limit`,
      )
      .all({ run, serial, after, limit })
      .map(({ body, ...origin }) => ({ ...JSON.parse(body), ...origin }));
  }
}
