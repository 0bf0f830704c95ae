import type { Logger } from 'pino';
import type { Settings } from '../../config/settings.ts';
import type { EyesThread } from '../eyes/thread.ts';
import type { Store } from '../store/store.ts';

/** What every phone and run of one monitor shares. */
export interface Context {
  settings: Settings;
  store: Store;
  eyes: EyesThread;
  /** Null if there is none. */
  ffmpeg: string | null;
  log: Logger;
}
