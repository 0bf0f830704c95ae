/** The counts behind the metrics, once a person has changed some labels. */
import { emptyTally, type Tally } from './assess/metrics.ts';
import type { CountedStep } from './report.ts';

/**
 * A step that is no longer on the path completes no edge and recovers nothing. A step that has become a deviation opens an
 * episode. The next step on the path ends that, and any episode whose recovery has been struck out.
 */
export function recount(steps: CountedStep[], counts: Tally): Tally {
  if (!steps.some((step) => step?.automaticLabel))
    return { ...(steps.at(-1)?.counts ?? counts), loopSteps: counts.loopSteps };
  const tally = {
    ...emptyTally,
    required: counts.required,
    decisions: counts.decisions,
    loopSteps: counts.loopSteps,
  };
  let episode: { from: number; isByPerson: boolean } | null = null;
  let doneBefore = 0;
  for (const {
    index,
    label,
    automaticLabel = label,
    reason,
    recovery,
    afterOperator,
    evidence,
    counts: own,
  } of steps.filter(Boolean)) {
    const isChanged = label !== automaticLabel;
    tally.scorable += Number(label !== 'unscored');
    tally.deviations += Number(label === 'deviation');
    tally.requiredDone += label === 'deviation' && isChanged ? 0 : own.requiredDone - doneBefore;
    doneBefore = own.requiredDone;

    const wasRescued = afterOperator && (evidence.strayedAt ?? index) === index;
    if (wasRescued) episode = null;
    if (episode && isChanged && recovery) episode.isByPerson = true;
    const recovers = isChanged
      ? label === 'on_path'
      : recovery || (episode?.isByPerson && label === 'on_path');
    if (episode && recovers) {
      tally.recovered += 1;
      tally.latencySum += index - episode.from;
      tally.abilitySum += 1 / (index - episode.from);
      episode = null;
    } else if (!episode && label === 'deviation' && (isChanged || reason !== 'no_effect')) {
      tally.episodes += 1;
      episode = { from: index, isByPerson: isChanged };
    }
  }
  return tally;
}
