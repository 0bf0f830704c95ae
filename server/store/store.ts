import path from 'node:path';
import type { Logger } from 'pino';
import { openDatabase } from './database.ts';
import { EventLog } from './event-log.ts';
import { GraphStore } from './graph-store.ts';
import { PhoneStore } from './phone-store.ts';
import { PictureStore } from './picture-store.ts';
import { RunStore } from './run-store.ts';

/** All that is kept in the data folder. */
export interface Store {
  events: EventLog;
  runs: RunStore;
  phones: PhoneStore;
  graphs: GraphStore;
  pictures: PictureStore;
  close(): void;
}

export function openStore(folder: string, log: Logger): Store {
  const { db, close } = openDatabase(folder);
  const events = new EventLog(db);
  const runs = new RunStore(db, events, log);
  runs.interruptOpenRuns();
  return {
    events,
    runs,
    phones: new PhoneStore(db),
    graphs: new GraphStore(db),
    pictures: new PictureStore(path.join(folder, 'pictures')),
    close,
  };
}
