/** `cycle`: two rounds from a view back to it, the second of which shows nothing that the first did not. */
import { alike } from '../action-likeness.ts';
import { echoes, type Found, HEAPING, isPassing, isStill, isWait, type LoopStep } from './trail.ts';

/** A second round that skips part of the first must still be a round of its own, and most of the first. */
const SHORTER_ROUND = { views: 3, share: 0.6 };

export function findCycle(trail: LoopStep[]): Found | null {
  const home = trail.at(-1)?.after.view;
  for (let second = trail.length - 1; second > 0; second--) {
    const again = trail.slice(second);
    const [opening] = again;
    if (!opening || opening.before.view !== home || isStill(opening)) continue;
    if (again.some(({ course }) => course === 'advances')) return null;

    for (let first = second - 1; first >= 0; first--) {
      const round = trail.slice(first, second);
      if (round[0] && opensAlike(round[0], opening) && isRepeated(round, again))
        return { kind: 'cycle', rounds: [round, again] };
    }
  }
  return null;
}

/** The first round may set out from a cleaner screen: before a keyboard or a notice came up and stayed. */
function opensAlike(first: LoopStep, second: LoopStep): boolean {
  if (first.before.view === second.before.view) return !isStill(first);
  return (
    first.after.view === second.after.view &&
    alike(first.action, second.action) &&
    echoes(second.before, first.before, [...HEAPING, 'akin'])
  );
}

function isRepeated(first: LoopStep[], second: LoopStep[]): boolean {
  if (first.every(isWait) || second.every(isWait)) return false;
  const [seen, again] = [viewsOf(first), viewsOf(second)];
  if ([...again].some((view) => !seen.has(view))) return false;
  // Going to B, to C and to B again, each from A, is no more than looking something up.
  const returns = first.filter((step) => !isStill(step) && step.after.view === second[0]?.before.view).length;
  const isMostOfIt =
    returns === 1 && again.size >= Math.max(SHORTER_ROUND.views, SHORTER_ROUND.share * seen.size);
  // Behind the only frame that is seen of a page, while it loads, may be another item each time.
  const isBlind =
    again.size < 2 && !first.every((step) => second.some(({ action }) => alike(action, step.action)));
  return !isBlind && (again.size === seen.size || isMostOfIt);
}

function viewsOf(round: LoopStep[]): Set<number | null> {
  return new Set(round.filter(({ after }) => !isPassing(after)).map(({ after }) => after.view));
}
