/** The recent steps of a run, and the questions that each kind of loop asks about them. */
import type { Action } from '../actions.ts';
import { type Echo, type Sight, stateOf } from '../screens/sight.ts';

export interface LoopStep {
  index: number;
  action: Action;
  before: Sight;
  after: Sight;
  /** With a task: it reaches the goal for the first time, completes a required edge, or ends outside the task. */
  course: 'arrives' | 'advances' | 'strays' | null;
}

export type LoopKind = 'stuck' | 'cycle' | 'pileup';

/** A loop that ends with the newest step. */
export interface Found {
  kind: LoopKind;
  rounds: LoopStep[][];
}

/** The ways in which a screen changes by itself, and those in which a repeated action heaps something up on it. */
export const DRIFTING: Echo[] = ['ticked', 'rotated'];
export const HEAPING: Echo[] = [...DRIFTING, 'doubled', 'grown', 'popped'];

export const isStill = ({ before, after }: LoopStep): boolean => before.view === after.view;

export const isWait = ({ action }: LoopStep): boolean => action.type === 'wait';

/** A frame on the way to a page, which one round may catch and the next may miss. */
export const isPassing = ({ quality }: Sight): boolean => quality === 'loading' || quality === 'blank';

/** The graph's word counts, where it knows both screens. */
export function isSamePage(a: Sight, b: Sight): boolean {
  const [stateA, stateB] = [stateOf(a), stateOf(b)];
  return stateA !== null && stateB !== null ? stateA === stateB : a.page === b.page;
}

/** Whether `later` is the view `earlier`, or differs from it in one of these ways only. */
export function echoes(later: Sight, earlier: Sight, ways: readonly Echo[]): boolean {
  if (later.view === earlier.view) return true;
  const way = earlier.view === null ? undefined : later.echoes[earlier.view];
  const isOtherState = stateOf(later) !== null && stateOf(earlier) !== null && !isSamePage(later, earlier);
  return way !== undefined && ways.includes(way) && (way === 'akin' || !isOtherState);
}

/** The steps that did something. Each takes the screen that the waits after it revealed. */
export function movesOf(trail: LoopStep[]): LoopStep[] {
  const moves: LoopStep[] = [];
  for (const step of trail) {
    const last = moves.at(-1);
    if (isWait(step) && last) moves[moves.length - 1] = { ...last, after: step.after };
    else if (!isWait(step)) moves.push(step);
  }
  return moves.filter((move) => !isStill(move));
}

export function tailWhile(trail: LoopStep[], holds: (step: LoopStep, at: number) => boolean): LoopStep[] {
  return trail.slice(trail.findLastIndex((step, at) => !holds(step, at)) + 1);
}
