/** A run's recent steps, seen in the light of all that is known by now about what moves by itself. */
import type { Action, Size } from '../actions.ts';
import type { Patch } from '../screens/change/patches.ts';
import type { Sight } from '../screens/sight.ts';
import { causeOf } from './finger.ts';
import { type Interval, learnMotion, type Motion } from './regions.ts';
import { isAsClose, type Shown, type Weighed, weigh } from './resemblance.ts';

export interface PastStep {
  action: Action;
  /** The screen size that its coordinates refer to. */
  size: Size | null;
  before: Sight;
  after: Sight;
}

export interface Screen extends Shown {
  /** How it differs from each earlier screen that it was compared with, the newest first. */
  comparisons: Map<Screen, Weighed>;
}

/** Gives each step its two screens. Where one step ends on the screenshot that the next begins on, they share it. */
export function screensOf(steps: PastStep[]): [before: Screen, after: Screen][] {
  const screens: Screen[] = [];
  const motion = learnMotion(intervalsOf(steps));
  const show = (shown: Shown): Screen => {
    const comparisons = screens.toReversed().flatMap((earlier): [Screen, Weighed][] => {
      const weighed = compareShown(earlier, shown, motion);
      return weighed ? [[earlier, weighed]] : [];
    });
    screens.push({ ...shown, comparisons: new Map(comparisons) });
    return screens.at(-1) as Screen;
  };
  return steps.map((step, at) => {
    const previous = screens.at(-1);
    const before = previous?.sight.view === step.before.view ? previous : show(shownBefore(step));
    return [before, show(shownAfter(step, steps[at + 1]))];
  });
}

/** What a step has done to the screen. Null if its two screens have nothing to do with each other. */
export function changeOf(step: PastStep, earlierSteps: PastStep[]): Weighed | null {
  const previous = earlierSteps.at(-1);
  const before = previous?.after.view === step.before.view ? shownAfter(previous, step) : shownBefore(step);
  return compareShown(before, shownAfter(step), learnMotion(intervalsOf([...earlierSteps, step])));
}

/** What was left out in comparing a step's last screen: with the one before, or else with an earlier visit of its view. */
export function setAsideOn(step: PastStep, earlierSteps: PastStep[]): Patch[] {
  const motion = learnMotion(intervalsOf([...earlierSteps, step]));
  const against = (earlier: Shown): Weighed | null => compareShown(earlier, shownAfter(step), motion);
  const change = against(shownBefore(step));
  if (isAsClose(change?.resemblance, 'grown')) return change?.setAside ?? [];
  const visits = earlierSteps.map((earlier) => against(shownAfter(earlier)));
  return visits.findLast((visit) => isAsClose(visit?.resemblance, 'restless'))?.setAside ?? [];
}

/** For two screens apart from any step. */
export function isSameView(earlier: Sight, later: Sight): boolean {
  const change = changeOf({ action: { type: 'wait' }, size: null, before: earlier, after: later }, []);
  return isAsClose(change?.resemblance, 'playing');
}

function compareShown(earlier: Shown, later: Shown, motion: Motion): Weighed | null {
  const { view } = earlier.sight;
  if (view === null) return null;
  if (view === later.sight.view) return { resemblance: 'same', setAside: [], remaining: [] };
  const difference = later.sight.differences[view];
  return difference ? weigh(difference, earlier, later, motion) : null;
}

function shownBefore({ before }: PastStep): Shown {
  return { sight: before, ...causeOf(null, null) };
}

/** By the time of the next step, a dump or a second look may have added to what is known of the screen. */
function shownAfter({ action, size, after }: PastStep, next?: PastStep): Shown {
  const hints = next?.before.view === after.view ? { ...after.hints, ...next.before.hints } : after.hints;
  return { sight: { ...after, hints }, ...causeOf(action, size) };
}

function intervalsOf(steps: PastStep[]): Interval[] {
  return steps.flatMap(({ action, size, before, after }, at) => {
    const previous = steps[at - 1]?.after ?? before;
    const idle =
      previous.view === before.view ? [] : [{ ...causeOf(null, null), before: previous, after: before }];
    return [...idle, { ...causeOf(action, size), before, after }];
  });
}
