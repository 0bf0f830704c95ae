/** The gate for CI: thresholds such as `sr >= 80%` on each agent, and `sr.diff >= 0` against a baseline. */
import { sum } from 'd3-array';
import {
  formatDifference,
  formatMeasure,
  MEASURE_KEYS,
  MEASURES,
  type Measure,
} from '../../stream/results/measures.ts';
import { counted } from '../../stream/wording.ts';
import { Problem } from '../problem.ts';
import { EPSILON } from './analyses/grouping.ts';
import { isGated } from './analyses/pairing.ts';
import type { Comparison } from './compare.ts';

export interface Threshold {
  text: string;
  subject: Measure | 'regressions';
  /** Set where it is about the paired difference. */
  part?: 'diff' | 'low' | 'high';
  holdsFor(value: number): boolean;
}

export interface Check {
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  value: number | null;
  message: string;
}

/** What a baseline asks for, unless a threshold says otherwise. */
export const NO_WORSE = 'sr.diff >= 0';

const THRESHOLD = /^(\w+)(?:\.(diff|low|high))?\s*(>=|<=|>|<|≥|≤)\s*([+-]?\d*\.?\d+)\s*(%?)$/i;
/** These apply only once something has gone wrong, so their absence is no failure. */
const OF_MISHAPS = ['lbr', 'rsr', 'arl', 'ra'];

export function parseThreshold(typed: string): Threshold {
  const text = typed.normalize('NFKC').replace('−', '-').trim();
  const [, name = '', part, sign = '', digits, percent] = THRESHOLD.exec(text) ?? [];
  const subjects = [...MEASURE_KEYS, 'regressions' as const];
  const subject = subjects.find((key) => key.toLowerCase() === name.toLowerCase());
  if (!subject || (subject === 'regressions' && part))
    throw new Problem(
      'usage',
      `"${typed}" is no threshold`,
      `Write it in quotes, as "sr >= 80%" or "${NO_WORSE}", with one of ${subjects.join(', ')}`,
    );
  const isShare = subject !== 'regressions' && (MEASURES[subject].unit === 'share' || subject === 'ra');
  const bound = Number(digits) / (percent ? 100 : 1);
  if (isShare ? Math.abs(bound) > 1 : percent)
    throw new Problem(
      'usage',
      `"${typed}": ${subject} is ${isShare ? 'a share' : 'no share'}`,
      isShare ? 'Write 0.8 or 80%' : 'Leave out the %',
    );
  const direction = '>=≥'.includes(sign) ? 1 : -1;
  const margin = sign === '>' || sign === '<' ? EPSILON : -EPSILON;
  return {
    text,
    subject,
    part: part?.toLowerCase() as Threshold['part'],
    holdsFor: (value) => direction * (value - bound) > margin,
  };
}

export function isPaired({ subject, part }: Threshold): boolean {
  return subject === 'regressions' || part !== undefined;
}

/** A threshold on a plain measure holds for each agent, except the baseline's. */
export function checksOf(thresholds: Threshold[], comparison: Comparison): Check[] {
  const { paired, changes, splits, unreplaced } = comparison;
  const agents = splits.agent.filter((group) => isGated(group, paired));
  const checks = thresholds.flatMap((threshold) => {
    const { text, subject, part } = threshold;
    const name = paired ? `${paired.a} against ${paired.b}: ${text}` : text;
    if (subject === 'regressions') {
      const count = paired?.sr.pairs ? changes.filter(({ kind }) => kind === 'regression').length : null;
      return check(threshold, name, count, `${count} of ${counted(changes.length, 'pair')}`);
    }
    if (part) {
      const { [part]: value = null, pairs = 0 } = paired?.[subject] ?? {};
      return check(
        threshold,
        name,
        value,
        `${formatDifference(subject, value)} over ${counted(pairs, 'pair')}`,
      );
    }
    if (agents.length === 0) return check(threshold, text, null, '');
    return agents.map(({ agent, n, [subject]: value }) =>
      check(
        threshold,
        `${agent}: ${text}`,
        value,
        `${formatMeasure(subject, value)} over ${counted(n[subject], 'run')}`,
      ),
    );
  });
  const isAboutSuccess = thresholds.some(({ subject }) => subject === 'sr' || subject === 'regressions');
  return [
    ...checks,
    ...lacking('Every run has an outcome', isAboutSuccess ? sum(agents, ({ runs, n }) => runs - n.sr) : 0),
    ...lacking('Every spoiled run was made again', thresholds.length > 0 ? unreplaced.length : 0),
  ];
}

/** A threshold that holds for some of the runs says nothing about the others. */
export function lacking(name: string, runs: number): Check[] {
  return runs > 0
    ? [{ name, status: 'failed', value: runs, message: `not so for ${counted(runs, 'run')}` }]
    : [];
}

function check({ subject, holdsFor }: Threshold, name: string, value: number | null, message: string): Check {
  if (value !== null) return { name, status: holdsFor(value) ? 'passed' : 'failed', value, message };
  return OF_MISHAPS.includes(subject)
    ? { name, status: 'skipped', value, message: 'It applies to no run' }
    : { name, status: 'failed', value, message: 'It could not be measured' };
}
