/** Says in words what a difference shows, for the terminal and the page alike. */
import { counted } from '../wording.ts';
import { formatDifference, MEASURES, type Measure } from './measures.ts';

/** The mean over pairs of A − B, with its 95% interval. */
export interface Difference {
  diff: number | null;
  low: number | null;
  high: number | null;
  pairs: number;
  tasks: number;
}

export type Reading = 'better' | 'worse' | 'unclear';

/** With fewer tasks, all of them may lean one way by chance more often than one time in twenty. */
export const LEAST_TASKS = 6;

/** A difference is clear if its interval leaves out 0. */
export function readingOf(measure: Measure, { low, high, tasks }: Difference): Reading {
  if (tasks < LEAST_TASKS || low === null || high === null || (low <= 0 && high >= 0)) return 'unclear';
  return low > 0 === MEASURES[measure].isMoreBetter ? 'better' : 'worse';
}

export function formatInterval(measure: Measure, { low, high }: Pick<Difference, 'low' | 'high'>): string {
  return low === null
    ? 'no interval'
    : `${formatDifference(measure, low)} to ${formatDifference(measure, high)}`;
}

export function headlineOf({ a, b, sr }: { a: string; b: string; sr: Difference }): string {
  if (sr.diff === null) return `No task has runs of both ${a} and ${b} with a known outcome.`;
  const verdict = {
    better: `${a} succeeds more often than ${b}`,
    worse: `${a} succeeds less often than ${b}`,
    unclear: `These runs show no clear difference in success between ${a} and ${b}`,
  }[readingOf('sr', sr)];
  const interval = sr.low === null ? '' : ` (95% interval ${formatInterval('sr', sr)})`;
  return `${verdict}: ${formatDifference('sr', sr.diff)}${interval}, over ${counted(sr.pairs, 'pair')} on ${counted(sr.tasks, 'task')}.`;
}
