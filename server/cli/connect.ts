/** Finds the monitor that a command should talk to. */
import { formatAddress, type Settings } from '../../config/settings.ts';
import { type CallingCard, readCard } from '../api/calling-card.ts';
import { createClient } from '../api/client.ts';
import { reachableAt } from '../listen.ts';
import { Problem } from '../problem.ts';

/** The one that uses the data folder, or else the one on the configured port. Null if none is up. */
export async function findMonitor(settings: Settings): Promise<CallingCard | null> {
  const left = await readCard(settings.data);
  if (left && (await answers(left).catch(() => false))) return left;
  const configured = {
    url: `http://${formatAddress(reachableAt(settings))}`,
    token: settings.token ?? 'none',
  };
  return settings.port !== 0 && (await answers(configured)) ? configured : null;
}

/** Starts a monitor for as long as `work` takes, if none is up. */
export async function withMonitor<T>(
  settings: Settings,
  work: (card: CallingCard) => Promise<T>,
): Promise<T> {
  const found = await findMonitor(settings);
  const own = found ? null : await (await import('../stepwatch.ts')).startStepwatch(settings);
  try {
    return await work((own ?? found) as CallingCard);
  } finally {
    await own?.close();
  }
}

/** Rejects if something answers that we cannot use. */
async function answers(card: CallingCard): Promise<boolean> {
  try {
    const response = await createClient(card).status.$get(undefined, {
      init: { signal: AbortSignal.timeout(5000) },
    });
    return response.headers.get('Content-Type')?.includes('json') ?? false;
  } catch (error) {
    if (error instanceof Problem && error.code === 'unavailable') return false;
    throw error;
  }
}
