/** Finds loops from past steps alone. docs/recognition.md gives the rules. */
import { alike } from '../action-likeness.ts';
import { findCycle } from './cycle.ts';
import { findRedo, isSameDecision } from './redo.ts';
import { findRepeats } from './repeats.ts';
import { findStuck, staysStuck } from './stuck.ts';
import {
  DRIFTING,
  echoes,
  HEAPING,
  isPassing,
  isSamePage,
  isStill,
  type LoopKind,
  type LoopStep,
} from './trail.ts';

export interface Loop {
  from: number;
  to: number;
  detectedAt: number;
  kind: LoopKind;
  /** The first step of each round up to `detectedAt`. */
  rounds: number[];
}

export interface LoopWatch {
  /** The recent steps that a loop could cover. */
  trail: LoopStep[];
  current: Loop | null;
}

export const emptyLoopWatch: LoopWatch = { trail: [], current: null };

const TRAIL_STEPS = 48;

export function watchLoops({ trail, current }: LoopWatch, given: LoopStep): LoopWatch {
  const step = withLikelyViews(given, trail);
  const comparable = step.before.view !== null && step.after.view !== null;
  if (!comparable || step.action.type === 'complete' || step.course === 'arrives') return emptyLoopWatch;

  const longer = [...trail, step].slice(-TRAIL_STEPS);
  if (current) {
    const loop = trail.filter(({ index }) => index >= current.from);
    return continues(current.kind, loop, step)
      ? { trail: longer, current: { ...current, to: step.index } }
      : { trail: [step], current: null };
  }
  const found = findStuck(longer) ?? findCycle(longer) ?? findRepeats(longer) ?? findRedo(longer);
  const rounds = found?.rounds.flatMap((round) => round[0]?.index ?? []) ?? [];
  const [from = step.index] = rounds;
  return {
    trail: longer,
    current: found && { from, to: step.index, detectedAt: step.index, kind: found.kind, rounds },
  };
}

/** Where a picture is missing: the same action on the same view will have ended as it did before. */
function withLikelyViews(step: LoopStep, trail: LoopStep[]): LoopStep {
  const before = step.before.quality === 'missing' ? (trail.at(-1)?.after ?? step.before) : step.before;
  const isTwin = (earlier: LoopStep): boolean =>
    earlier.before.view === before.view && alike(earlier.action, step.action);
  const after = step.after.quality === 'missing' ? (trail.findLast(isTwin)?.after ?? step.after) : step.after;
  return { ...step, before, after };
}

function continues(kind: LoopKind, loop: LoopStep[], step: LoopStep): boolean {
  if (step.course === 'advances') return false;
  if (kind === 'stuck') return staysStuck(loop, step);
  const { after } = step;
  if (isStill(step) || isPassing(after) || loop.some((earlier) => echoes(after, earlier.after, DRIFTING)))
    return true;
  // On a screen that is new, the loop goes on only by doing the same again.
  return loop.some(
    (earlier) =>
      isSameDecision(step.action, earlier.action) &&
      (echoes(after, earlier.after, HEAPING) || (isSamePage(after, earlier.after) && isLoose(kind, loop))),
  );
}

/** A loop whose rounds were never quite equal is not expected to become so. */
function isLoose(kind: LoopKind, loop: LoopStep[]): boolean {
  return kind === 'pileup' || new Set(loop.map(({ after }) => after.view)).size > 0.8 * loop.length;
}
