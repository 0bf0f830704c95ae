/** Which steps the judge is asked about, and when its scores raise an alarm. */
import type { Settings } from '../../config/settings.ts';
import type { Event } from '../../stream/events.ts';
import type { RunReport } from '../../stream/report.ts';
import { drawOf } from '../../stream/review.ts';
import { scoresOf } from '../../stream/scores.ts';

export const referenceOf = ({ tags, task }: RunReport): string | null =>
  tags.reference ?? task?.reference ?? null;

export function isLastStep({ steps, status }: RunReport, index: number): boolean {
  return steps[index]?.action.type === 'complete' || (status !== 'running' && index === steps.length - 1);
}

/** It has no verdict, or the verdict is of other pictures than those that would be sent now. */
export function lacksVerdict(report: RunReport, index: number): boolean {
  const verdict = report.judgement.steps[index];
  const reference = isLastStep(report, index) ? referenceOf(report) : null;
  return !verdict || verdict.after !== report.steps[index]?.after || verdict.reference !== reference;
}

export function isWanted(
  { id, steps }: RunReport,
  index: number,
  { steps: choice, sampleShare }: Settings['judge'],
): boolean {
  const step = steps[index];
  if (!step || choice === 'none') return false;
  if (choice === 'problems') return step.loop || step.label === 'deviation';
  return choice === 'all' || drawOf(`judge ${id} ${index}`) < sampleShare;
}

/** The alarm stands while the newest scores of a live run are all 0. */
export function zerosAlarmChange(report: RunReport, limit: number): Event | null {
  const scored = scoresOf(report).steps.filter(({ final }) => final !== null);
  const zeros = scored.slice(scored.findLastIndex(({ final }) => final === 1) + 1);
  const standing = report.alarms.findLast(
    ({ kind, clearedAt }) => kind === 'judge_zeros' && clearedAt === null,
  );
  if (zeros.length < limit) return standing ? { type: 'alarm_cleared', id: standing.id } : null;
  if (standing || report.status !== 'running') return null;
  const message = `The judge has scored ${zeros.length} steps running 0, since step ${zeros[0]?.index}`;
  return {
    type: 'alarm',
    alarm: { id: `zeros-${report.seq}`, kind: 'judge_zeros', step: zeros.at(-1)?.index ?? null, message },
  };
}
