import type { Logger } from 'pino';
import type { Settings } from '../../config/settings.ts';
import type { Store } from '../store/store.ts';

/** What every phone and run of one monitor shares. */
export interface Context {
  settings: Settings;
  store: Store;
  log: Logger;
}
