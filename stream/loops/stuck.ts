/** `stuck`: steps that leave the view as it was. */
import { alike } from '../action-likeness.ts';
import {
  echoes,
  type Found,
  isPassing,
  isSamePage,
  isStill,
  isWait,
  type LoopStep,
  tailWhile,
} from './trail.ts';

const ACTIONS = 3;
const ACTIONS_UNDER_BANNER = 5;
const STILL_WAITS = 5;
const MOVING_WAITS = 10;

export function findStuck(trail: LoopStep[]): Found | null {
  const still = tailWhile(trail, isStill);
  const first = trail.at(-still.length - 1);
  const tries = first && isFirstTry(first, still) ? [first, ...still] : still;
  if (tries.filter((step) => !isWait(step)).length >= ACTIONS || still.length >= STILL_WAITS)
    return stuck(tries);

  const underBanner = tailWhile(trail, (step) => isFutile(step, trail.at(-1)));
  if (underBanner.length >= ACTIONS_UNDER_BANNER) return stuck(underBanner);
  const idle = tailWhile(trail, isIdle);
  return idle.length >= MOVING_WAITS ? stuck(idle) : null;
}

export function staysStuck(loop: LoopStep[], step: LoopStep): boolean {
  return isStill(step) || isFutile(step, loop.at(-1)) || (isIdle(step) && loop.every(isIdle));
}

function stuck(steps: LoopStep[]): Found {
  return { kind: 'stuck', rounds: steps.map((step) => [step]) };
}

/** The same touch as another step's, with no effect but that a banner has gone on rotating. */
function isFutile({ action, before, after }: LoopStep, other: LoopStep | undefined): boolean {
  const isTouch = action.type !== 'swipe' && action.type !== 'wait';
  return isTouch && other !== undefined && alike(action, other.action) && echoes(after, before, ['rotated']);
}

/** The same action as those after it, which only brought up a tooltip or the like. */
function isFirstTry({ action, before, after }: LoopStep, still: LoopStep[]): boolean {
  return (
    action.type !== 'type' &&
    echoes(after, before, ['popped']) &&
    still.every((step) => alike(step.action, action))
  );
}

/** It waits while the screen moves, or acts on a page that goes on loading. */
function isIdle(step: LoopStep): boolean {
  const { before, after } = step;
  return isPassing(before) && isPassing(after) ? true : isWait(step) && isSamePage(before, after);
}
