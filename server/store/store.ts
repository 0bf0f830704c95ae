import path from 'node:path';
import type { Logger } from 'pino';
import { withoutText } from '../../stream/hide-text.ts';
import { AuditStore } from '../audit/audit-store.ts';
import { CursorStore } from './cursor-store.ts';
import { type OpenDatabase, openDatabase, peekAtDatabase } from './database.ts';
import { Eraser } from './eraser.ts';
import { EventLog } from './event-log.ts';
import { GraphStore } from './graph-store.ts';
import { PhoneStore } from './phone-store.ts';
import { PictureStore } from './picture-store.ts';
import { ResultStore } from './result-store.ts';
import { RunStore } from './run-store.ts';
import { SuiteStore } from './suite-store.ts';
import { VideoStore } from './video-store.ts';

/** All that is kept in the data folder. */
export interface Store {
  events: EventLog;
  runs: RunStore;
  results: ResultStore;
  suites: SuiteStore;
  phones: PhoneStore;
  graphs: GraphStore;
  pictures: PictureStore;
  videos: VideoStore;
  audits: AuditStore;
  cursors: CursorStore;
  eraser: Eraser;
  /** The runs that an earlier process left open. */
  interrupted: string[];
  close(): void;
}

export function openStore(folder: string, log: Logger, hidesText = false): Store {
  const store = storeOn(openDatabase(folder), folder, log, hidesText);
  store.interrupted = store.runs.interruptOpenRuns();
  store.results.fillIn((id) => store.runs.report(id));
  // Readers skip a half-written fragment, so nothing waits for this.
  for (const run of store.interrupted) store.videos.mend(run).catch(() => {});
  return store;
}

/** For reading only, so a monitor may be using the folder. */
export function peekAtStore(folder: string, log: Logger): Store {
  return storeOn(peekAtDatabase(folder), folder, log);
}

/** What a suite's agent has printed. */
export function agentLogOf(folder: string, run: string): string {
  return path.join(folder, 'agent-logs', `${run}.log`);
}

function storeOn({ db, close }: OpenDatabase, folder: string, log: Logger, hidesText = false): Store {
  const events = new EventLog(db, hidesText ? withoutText : (event) => event);
  const results = new ResultStore(db);
  return {
    events,
    runs: new RunStore(db, events, results, log),
    results,
    suites: new SuiteStore(db),
    phones: new PhoneStore(db),
    graphs: new GraphStore(db),
    pictures: new PictureStore(path.join(folder, 'pictures')),
    videos: new VideoStore(path.join(folder, 'videos')),
    audits: new AuditStore(path.join(folder, 'audits')),
    cursors: new CursorStore(db),
    eraser: new Eraser(db),
    interrupted: [],
    close,
  };
}
