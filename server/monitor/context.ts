import type { Logger } from 'pino';
import type { Settings } from '../../config/settings.ts';
import { EyesThread } from '../eyes/thread.ts';
import { createLog } from '../log.ts';
import { openStore, type Store } from '../store/store.ts';
import { findFfmpeg } from '../video/ffmpeg.ts';

/** What every phone and run of one monitor shares. */
export interface Context {
  settings: Settings;
  store: Store;
  eyes: EyesThread;
  /** Null if there is none. */
  ffmpeg: string | null;
  log: Logger;
}

export function openContext(settings: Settings, eyes?: EyesThread): Context {
  const log = createLog(settings);
  const store = openStore(settings.data, log, settings.hideTypedText);
  return {
    settings,
    log,
    store,
    eyes: eyes ?? new EyesThread(settings.data, log),
    ffmpeg: findFfmpeg(settings.ffmpeg),
  };
}
