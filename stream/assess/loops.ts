/** Finds loops from past steps alone. docs/method.md gives the rules. */
import { alike } from '../action-likeness.ts';
import type { Action } from '../actions.ts';
import type { Sight } from '../screens/sight.ts';

export type LoopKind = 'stuck' | 'cycle' | 'pileup';

export interface Loop {
  from: number;
  to: number;
  detectedAt: number;
  kind: LoopKind;
}

export interface LoopStep {
  index: number;
  action: Action;
  before: Sight;
  after: Sight;
  /** It reaches the task's goal for the first time, which is progress whatever follows. */
  arrives: boolean;
}

export interface LoopWatch {
  /** The recent steps that a loop could cover. */
  trail: LoopStep[];
  current: Loop | null;
}

export const emptyLoopWatch: LoopWatch = { trail: [], current: null };

const TRAIL_STEPS = 40;
const STUCK_ACTIONS = 3;
const STUCK_WAITS = 5;
const MOVING_WAITS = 10;
const PILEUP_ROUNDS = 3;
const MAX_PILEUP_PERIOD = 6;

export function watchLoops({ trail, current }: LoopWatch, given: LoopStep): LoopWatch {
  const step = withLikelyAfter(given, trail);
  const comparable = step.before.view !== null && step.after.view !== null;
  if (!comparable || step.action.type === 'complete' || step.arrives) return emptyLoopWatch;

  const longer = [...trail, step].slice(-TRAIL_STEPS);
  if (current) {
    const goesOn = continues(current, trail, step);
    return goesOn
      ? { trail: longer, current: { ...current, to: step.index } }
      : { trail: [step], current: null };
  }
  for (const [kind, find] of FINDERS) {
    const first = find(longer);
    if (first)
      return { trail: longer, current: { from: first.index, to: step.index, detectedAt: step.index, kind } };
  }
  return { trail: longer, current: null };
}

/** The same action on the same view will end as it did before. */
function withLikelyAfter(step: LoopStep, trail: LoopStep[]): LoopStep {
  if (step.after.quality !== 'missing') return step;
  const twin = trail.findLast(
    ({ before, action }) => before.view === step.before.view && alike(action, step.action),
  );
  return twin ? { ...step, after: twin.after } : step;
}

function continues(loop: Loop, trail: LoopStep[], step: LoopStep): boolean {
  const inLoop = trail.filter(({ index }) => index >= loop.from);
  if (loop.kind === 'stuck')
    return isStill(step) || (isWait(step) && inLoop.every(isWait) && staysOnPage(step));
  return inLoop.some(
    (earlier) => earlier.after.view === step.after.view || (loop.kind === 'pileup' && repeats(step, earlier)),
  );
}

/** Each returns the loop's first step, if the trail ends in a loop of its kind. */
const FINDERS: [LoopKind, (trail: LoopStep[]) => LoopStep | undefined][] = [
  ['stuck', findStuck],
  ['cycle', findCycle],
  ['pileup', findPileup],
];

function findStuck(trail: LoopStep[]): LoopStep | undefined {
  const still = tailWhile(trail, isStill);
  if (still.length >= STUCK_WAITS || still.filter((step) => !isWait(step)).length >= STUCK_ACTIONS)
    return still[0];
  const waits = tailWhile(trail, (step) => isWait(step) && staysOnPage(step));
  return waits.length >= MOVING_WAITS ? waits[0] : undefined;
}

function findCycle(trail: LoopStep[]): LoopStep | undefined {
  const home = trail.at(-1)?.after.view;
  const departures = trail.flatMap((step, at) => (step.before.view === home && !isStill(step) ? [at] : []));
  for (const second of departures.toReversed()) {
    for (const first of departures.filter((at) => at < second).reverse()) {
      const rounds = [trail.slice(first, second), trail.slice(second)];
      const [a, b] = rounds.map((round) => [...new Set(round.map((step) => step.after.view))].sort().join());
      if (a === b && !rounds.some((round) => round.every(isWait))) return trail[first];
    }
  }
  return undefined;
}

function findPileup(trail: LoopStep[]): LoopStep | undefined {
  for (let period = 1; period <= MAX_PILEUP_PERIOD && period * PILEUP_ROUNDS <= trail.length; period++) {
    const steps = trail.slice(-period * PILEUP_ROUNDS);
    const heapsUp = steps.slice(period).every((step, at) => steps[at] && repeats(step, steps[at]));
    if (heapsUp && !steps.every(isWait) && !steps.some(isStill)) return steps[0];
  }
  return undefined;
}

/** The same action as in an earlier round, leaving the same screen with at most more on it. */
function repeats(step: LoopStep, earlier: LoopStep): boolean {
  const { view } = earlier.after;
  return (
    alike(step.action, earlier.action) &&
    view !== null &&
    [step.after.view, ...step.after.addsTo].includes(view)
  );
}

function tailWhile(trail: LoopStep[], holds: (step: LoopStep) => boolean): LoopStep[] {
  return trail.slice(trail.findLastIndex((step) => !holds(step)) + 1);
}

const isStill = (step: LoopStep): boolean => step.before.view === step.after.view;
const isWait = (step: LoopStep): boolean => step.action.type === 'wait';
const staysOnPage = (step: LoopStep): boolean => step.before.page === step.after.page;
