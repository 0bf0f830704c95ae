/**
 * Other projects' published loop rules, rewritten for taps and screenshots. Each says whether an alarm stands after the
 * last of the steps so far. A step has its `action`, and the hashes of the screens `before` and `after` it.
 */
import { hamming } from './hashes.ts';

const sameAction = (a, b) => JSON.stringify(a.action) === JSON.stringify(b.action);
const sameScreen = (a, b) => Boolean(a && b) && a.exact === b.exact;
const sameResult = (a, b) => sameAction(a, b) && sameScreen(a.after, b.after);
const isStill = ({ before, after }) => sameScreen(before, after);
const isSwipe = ({ action }) => action.type === 'swipe';
const isWait = ({ action }) => action.type === 'wait';
const isBack = ({ action }) => action.key === 'BACK';

/** The last `length` items repeat with this period. */
function repeats(items, length, period, same) {
  const last = items.slice(-length);
  return last.length === length && last.slice(period).every((item, at) => same(item, last[at]));
}

const lastAll = (items, length, holds) => items.length >= length && items.slice(-length).every(holds);

function nearAction(a, b) {
  if (!('x' in a.action)) return sameAction(a, b);
  return (
    a.action.type === b.action.type && Math.hypot(a.action.x - b.action.x, a.action.y - b.action.y) <= 50
  );
}

export const PEERS = {
  OpenHands: (steps) => repeats(steps, 4, 1, sameResult) || repeats(steps, 6, 2, sameResult),
  'Gemini CLI': (steps) => [1, 2, 3, 4, 5].some((block) => repeats(steps, 5 * block, block, sameAction)),
  'Mobile-Agent-E': (steps) =>
    repeats(steps, 3, 1, sameAction) && !isSwipe(steps.at(-1)) && !isBack(steps.at(-1)),
  Arbigent: (steps) => isStill(steps.at(-1)),
  'browser-use': (steps) => {
    const window = steps.filter((step) => !isWait(step) && !isBack(step)).slice(-20);
    const isOften = (step) => window.filter((other) => sameAction(step, other)).length >= 5;
    return window.some(isOften) || lastAll(steps, 5, isStill);
  },
  OpenGUI: (steps) => {
    const isCycle = (period) =>
      repeats(steps, 3 * period, period, nearAction) && !repeats(steps, period, 1, nearAction);
    const hashes = steps
      .filter((step) => step.after && !isSwipe(step) && !isWait(step))
      .map(({ after }) => after.pHash);
    const near = (a, b) => hamming(a, b) <= 5;
    return (
      repeats(steps, 5, 1, nearAction) ||
      [2, 3].some(isCycle) ||
      lastAll(steps, 8, isSwipe) ||
      repeats(hashes, 3, 1, near) ||
      repeats(hashes, 6, 2, near)
    );
  },
};
