/** "Is this the same view?", and if not, how near it comes. Loops are told from progress by this. */
import type { Size } from '../actions.ts';
import { type Change, findChanges, isEmpty } from './changes.ts';
import type { Fingerprint } from './fingerprint.ts';
import {
  areaOf,
  type Box,
  encloses,
  type Grey,
  heightOf,
  joinBoxes,
  overlaps,
  padded,
  widthOf,
} from './grey.ts';
import { overlayBetween } from './match/compare.ts';
import { type Fate, fatesOf, isKept } from './match/fates.ts';
import type { Echo } from './sight.ts';

export interface Frame {
  fine: Grey;
  print: Fingerprint;
}

/** A quarter of the screen. Beyond it there is no need to know where two views differ. */
const MAX_CHANGED_CELLS = 1200;
const TICK = { changes: 6, figurePx: { width: 64, height: 48 }, smallPrintDensity: 4.2, removedPixels: 150 };
const POP_AREA_PX = 9000;

export function changesBetween(earlier: Frame, later: Frame): Change[] | null {
  return earlier.fine.width === later.fine.width
    ? findChanges(earlier.fine, later.fine, MAX_CHANGED_CELLS)
    : null;
}

/** For two views that are not the same. `allChanges` are those between them. */
export function echoOf(earlier: Frame, later: Frame, allChanges: Change[] | null): Echo | null {
  if (earlier.fine.width !== later.fine.width) return null;
  const old = fatesOf(earlier.print, later.print);
  const fresh = fatesOf(later.print, earlier.print);
  if (!overlayBetween(earlier.print, later.print)) {
    // A keyboard's suggestions and its row of digits come and go.
    const changes = allChanges?.filter(({ top }) => top < 2 * (later.print.foreground.keyboard ?? Infinity));
    if (changes?.length === 0) return 'ticked';
    const isLonger = fresh.length > old.length && keptShare(old) >= 0.9;
    if (isLonger && keptShare(fresh) >= 0.9 && fresh.includes('moved')) return 'doubled';
    if (changes && isPop(changes, earlier.fine, later.fine)) return 'popped';
    if (isLonger || changes?.every((change) => isEmpty(earlier.fine, change))) return 'grown';
    const rest = changes && besideBanner(changes, later.fine);
    if (rest && isTick(rest, later.fine)) return rest.length > 0 ? 'ticked' : 'rotated';
  }
  return Math.max(keptShare(old), keptShare(fresh)) >= 0.6 ? 'akin' : null;
}

function keptShare(fates: Fate[]): number {
  return fates.filter(isKept).length / Math.max(1, fates.length);
}

function isPop([change, ...more]: Change[], earlier: Grey, later: Grey): boolean {
  if (!change || more.length > 0 || areaOf(change) > POP_AREA_PX || isEmpty(later, change)) return false;
  return (
    isEmpty(earlier, change) ||
    (widthOf(change) > TICK.figurePx.width && change.pixelCount > 0.6 * areaOf(change))
  );
}

function isTick(changes: Change[], later: Grey): boolean {
  const isFigure = (change: Change): boolean =>
    widthOf(change) <= TICK.figurePx.width && heightOf(change) <= TICK.figurePx.height;
  const isSmallPrint = (change: Change): boolean =>
    change.pixelCount <= TICK.smallPrintDensity * widthOf(change);
  // A list that is being worked off loses a row in each round.
  const isRemoval = (change: Change): boolean =>
    change.pixelCount > TICK.removedPixels && heightOf(change) > 6 && isEmpty(later, change);
  return (
    changes.length <= TICK.changes &&
    changes.every((change) => !isRemoval(change) && (isFigure(change) || isSmallPrint(change)))
  );
}

/** Where two pictures happen to be equally bright, the change between them falls into pieces. */
function besideBanner(changes: Change[], screen: Size): Change[] {
  const banner = joinBoxes(changes, (a, b) => overlaps(padded(a, 4), b)).find((box) => {
    const pieces = changes.filter((change) => encloses(box, change));
    return (
      isBanner(box, screen) && pieces.reduce((sum, each) => sum + each.pixelCount, 0) > 0.3 * areaOf(box)
    );
  });
  return banner
    ? changes.filter((change) => !overlaps(change, { ...banner, left: 0, right: screen.width }))
    : changes;
}

/** A wide, low picture in the upper half. A photo that is being looked at is higher. */
function isBanner(box: Box, { width, height }: Size): boolean {
  return (
    widthOf(box) > 0.6 * width && box.top < height / 2 && heightOf(box) > 60 && heightOf(box) < height / 4
  );
}
