import type { StepRecord } from '../events.ts';

/** The five moments that tell what a step did. It takes a phone about this long to take in a touch, and to begin its answer. */
export function storyboardOf({
  startedAt,
  endedAt,
}: Pick<StepRecord, 'startedAt' | 'endedAt'>): Record<Moment, number> {
  const settled = Math.max(endedAt, startedAt + 1000);
  return {
    before: startedAt,
    onset: startedAt + 150,
    after: startedAt + 300,
    response: startedAt + 600,
    settled,
  };
}

export type Moment = 'before' | 'onset' | 'after' | 'response' | 'settled';
