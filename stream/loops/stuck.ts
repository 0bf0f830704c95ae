/** `stuck`: steps that leave the view as it was. The more often one action is repeated, the more may differ. */
import { alike } from '../action-likeness.ts';
import { isAsClose } from '../motion/resemblance.ts';
import { type Box, union } from '../screens/grey.ts';
import {
  type Found,
  isPassing,
  isSamePage,
  isStill,
  isWait,
  type LoopStep,
  resembles,
  type Trails,
  tailWhile,
} from './trail.ts';

/** How many steps it takes. */
const STEPS = {
  /** Any actions on one view, or one action while only pictures change. */
  still: 3,
  /** One action, with one odd frame among its screens. */
  interrupted: 4,
  /** Any actions while only pictures change. */
  playing: 5,
  /** One action while figures change away from the finger. */
  drifting: 6,
  stillWaits: 5,
  movingWaits: 10,
};

/** A share of the screen's width: half a small letter. */
const MIN_MARCH = 0.008;

export function findStuck({ strict, loose }: Trails): Found | null {
  const last = loose.at(-1);
  const isAgain = ({ action }: LoopStep): boolean => last !== undefined && alike(action, last.action);
  const repeats = tailWhile(loose, (step) => !isWait(step) && isAgain(step));
  const candidates: [steps: LoopStep[], count: (step: LoopStep) => boolean, needed: number][] = [
    [withFirstTry(strict, tailWhile(strict, isPlainlyStill)), isAction, STEPS.still],
    [withFirstTry(loose, unlessMarching(tailWhile(repeats, isStill))), isAction, STEPS.still],
    [aroundOddFrame(repeats), isAction, STEPS.interrupted],
    [tailWhile(loose, isPlaying), isAction, STEPS.playing],
    [unlessMarching(tailWhile(repeats, isDrifting)), isAction, STEPS.drifting],
    [tailWhile(strict, isUnmoved), () => true, STEPS.stillWaits],
    [tailWhile(loose, isIdle), () => true, STEPS.movingWaits],
  ];
  const [steps] = candidates.find(([each, counts, needed]) => each.filter(counts).length >= needed) ?? [];
  return steps ? { kind: 'stuck', rounds: steps.map((step) => [step]) } : null;
}

/** `loop` and `step` are of the loose trail. */
export function staysStuck(loop: LoopStep[], step: LoopStep): boolean {
  const { action, after } = step;
  return (
    isStill(step) ||
    (isIdle(step) && loop.every(isIdle)) ||
    loop.some((earlier) =>
      resembles(after, earlier.after, alike(action, earlier.action) ? 'drifted' : 'same'),
    )
  );
}

const isAction = (step: LoopStep): boolean => !isWait(step);

/** A picture that was set aside may hide what the action did. */
const isPlainlyStill = (step: LoopStep): boolean =>
  isStill(step) && !step.change?.setAside.some(({ kind }) => kind === 'picture');

const isPlaying = ({ change }: LoopStep): boolean => isAsClose(change?.resemblance, 'playing');

const isDrifting = ({ before, after }: LoopStep): boolean => resembles(after, before, 'drifted');

/** Not a pixel has changed. */
const isUnmoved = ({ before, after }: LoopStep): boolean => before.picture === after.picture;

/** It waits while the screen moves, or acts on a page that goes on loading. */
function isIdle(step: LoopStep): boolean {
  const { before, after } = step;
  return isPassing(before) && isPassing(after) ? true : isWait(step) && isSamePage(before, after);
}

/** Takes in the step before, if it is the same action and only brought up a tooltip or the like. */
function withFirstTry(trail: LoopStep[], still: LoopStep[]): LoopStep[] {
  const first = trail.at(-still.length - 1);
  const isTry =
    (first?.change?.resemblance === 'popped' || first?.change?.resemblance === 'drifted') &&
    first.action.type !== 'type' &&
    still.every((step) => alike(step.action, first.action));
  return isTry ? [first, ...still] : still;
}

/** The steps that end where they began, with at most one other screen between them. */
function aroundOddFrame(repeats: LoopStep[]): LoopStep[] {
  const steps = repeats.slice(-STEPS.interrupted);
  const home = steps[0]?.before.id;
  return steps.at(-1)?.after.id === home && steps.filter(({ after }) => after.id !== home).length <= 1
    ? steps
    : [];
}

/** Writing that is being typed or deleted moves its end along with each step. A countdown stays in its place. */
function unlessMarching(steps: LoopStep[]): LoopStep[] {
  const boxes = steps.flatMap(({ change }) =>
    change?.remaining.length ? (change.remaining as Box[]).reduce(union) : [],
  );
  const marches = (side: 'left' | 'right', way: 1 | -1): boolean =>
    boxes.slice(1).filter((box, at) => way * (box[side] - (boxes[at] as Box)[side]) > MIN_MARCH).length >=
    Math.max(2, 0.75 * (boxes.length - 1));
  return marches('left', 1) || marches('left', -1) || marches('right', 1) || marches('right', -1)
    ? []
    : steps;
}
