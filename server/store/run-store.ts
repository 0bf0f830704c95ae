import type { Database, Statement } from 'better-sqlite3';
import type { Logger } from 'pino';
import type { Event } from '../../stream/events.ts';
import { applyEvent, emptyReport, type RunReport } from '../../stream/report.ts';
import { type RunSummary, summarise } from '../../stream/summary.ts';
import { messageOf } from '../problem.ts';
import type { EventLog } from './event-log.ts';
import type { ResultStore } from './result-store.ts';

const RECENT_REPORTS = 32;
const WITH = {
  score: "summary ->> 'score' NOT NULL",
  task: "summary ->> 'task' NOT NULL",
  waiting: "summary ->> 'waitingCount' > 0",
  doubts: "json_array_length(summary, '$.doubts') > 0",
};
const ONLY = { loops: 'loopCount', alarms: 'alarmCount', pinned: 'pinned' };

export interface RunQuery {
  /** Words that must all occur in the instruction, agent, phone, task or id. */
  q?: string;
  status?: RunReport['status'];
  only?: keyof typeof ONLY;
  /** The `next` of the page before. */
  cursor?: number;
  limit: number;
}

export interface RunPage {
  runs: RunSummary[];
  next: number | null;
}

/** Runs are their events. The `runs` table only keeps each one's summary, for lists. */
export class RunStore {
  readonly #db: Database;
  readonly #events: EventLog;
  readonly #results: ResultStore;
  readonly #log: Logger;
  readonly #recent = new Map<string, RunReport>();
  readonly #upsert: Statement;
  /** Runs that have lost events since they last stored one, with the cause. */
  readonly #losses = new Map<string, string>();

  constructor(db: Database, events: EventLog, results: ResultStore, log: Logger) {
    this.#results = results;
    this.#db = db;
    this.#events = events;
    this.#log = log;
    this.#upsert = db.prepare(
      `INSERT INTO runs (id, status, words, summary) VALUES (@id, @status, @words, @summary)
       ON CONFLICT (id) DO UPDATE SET status = @status, words = @words, summary = @summary`,
    );
  }

  /** Adds an event to the run's report and to the log. If storing fails, the run goes on and a gap is marked. */
  record(report: RunReport, event: Event, at: number): void {
    const loss = this.#losses.get(report.id);
    if (loss && this.#store(report, { type: 'gap', cause: `Events could not be stored: ${loss}` }, at)) {
      this.#losses.delete(report.id);
    }
    if (!this.#store(report, event, at)) applyEvent(report, { ...event, at });
  }

  /** The last few are kept, and take in only the events since. */
  report(id: string): RunReport | null {
    const known = this.#recent.get(id);
    const events = this.#events.read({ run: id, after: known?.seq });
    const report = known ?? (events[0] && emptyReport(id, events[0].serial));
    if (!report) return null;
    for (const event of events) applyEvent(report, event);
    this.#recent.delete(id);
    this.#recent.set(id, report);
    for (const old of [...this.#recent.keys()].slice(0, -RECENT_REPORTS)) this.#recent.delete(old);
    return report;
  }

  /** Newest first. */
  summariesWith(what: keyof typeof WITH): RunSummary[] {
    const rows = this.#db
      .prepare<[], string>(`SELECT summary FROM runs WHERE ${WITH[what]} ORDER BY position DESC`)
      .pluck()
      .all();
    return rows.map((summary) => ({ tags: {}, ...JSON.parse(summary) }));
  }

  /** The runs that are labelled against any version of this graph, newest first. */
  labelledBy(graphName: string): RunSummary[] {
    return this.#db
      .prepare<[string], string>(
        `SELECT summary FROM runs WHERE summary ->> '$.task.graph' IN (SELECT id FROM graphs WHERE name = ?)
         ORDER BY position DESC`,
      )
      .pluck()
      .all(graphName)
      .map((summary) => JSON.parse(summary));
  }

  importedFrom(source: string): RunReport[] {
    return this.#db
      .prepare<[string], string>("SELECT id FROM runs WHERE summary ->> '$.imported.source' = ?")
      .pluck()
      .all(source)
      .flatMap((id) => this.report(id) ?? []);
  }

  summary(id: string): RunSummary | null {
    const summary = this.#db
      .prepare<[string], string>('SELECT summary FROM runs WHERE id = ?')
      .pluck()
      .get(id);
    return summary ? JSON.parse(summary) : null;
  }

  /** Newest first. */
  list({ q = '', status, only, cursor, limit }: RunQuery): RunPage {
    const words = searchable(q).split(/\s+/).filter(Boolean);
    const conditions = [
      'position < @cursor',
      status && 'status = @status',
      only && `summary ->> '${ONLY[only]}' > 0`,
      ...words.map(() => 'instr(words, ?) > 0'),
    ];
    const rows = this.#db
      .prepare<unknown[], { position: number; summary: string }>(
        `SELECT position, summary FROM runs WHERE ${conditions.filter(Boolean).join(' AND ')}
         ORDER BY position DESC LIMIT @limit + 1`,
      )
      .all(...words, { cursor: cursor ?? Number.MAX_SAFE_INTEGER, status, limit });
    return {
      runs: rows.slice(0, limit).map((row) => JSON.parse(row.summary)),
      next: rows.length > limit ? (rows[limit - 1]?.position ?? null) : null,
    };
  }

  /** Closes the runs that were open when an earlier process died, and returns their ids. */
  interruptOpenRuns(): string[] {
    const ids = this.#db.prepare<[], string>("SELECT id FROM runs WHERE status = 'running'").pluck().all();
    for (const id of ids) {
      const report = this.report(id);
      if (!report) continue;
      const [last] = this.#events.read({ run: id, after: report.seq - 1 });
      const cause = 'Stepwatch ended while the run was open';
      this.record(report, { type: 'run_ended', status: 'interrupted', cause }, last?.at ?? report.startedAt);
    }
    return ids;
  }

  #store(report: RunReport, event: Event, at: number): boolean {
    let applied = false;
    try {
      this.#events.append(event, { at, serial: report.serial, run: report.id }, (logged) => {
        applyEvent(report, logged);
        applied = true;
        if (event.type !== 'command') this.#saveSummary(report);
      });
      return true;
    } catch (error) {
      if (!this.#losses.has(report.id))
        this.#log.error(`Run ${report.id} is losing events: ${messageOf(error)}`);
      this.#losses.set(report.id, messageOf(error));
      return applied;
    }
  }

  #saveSummary(report: RunReport): void {
    const { id, status, serial, instruction, agent, task, tags } = report;
    const words = searchable([id, serial, instruction, agent, task?.id, tags.task, tags.batch].join('\n'));
    this.#upsert.run({ id, status, words, summary: JSON.stringify(summarise(report)) });
    if (status !== 'running') this.#results.save(report);
  }
}

/** Makes full-width and capital letters match their plain forms. */
function searchable(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}
