/** Where two screens differ, leaving out what comes and goes by itself: the clock, a caret, a scrollbar, a toast, noise. */
import { findBlobs } from './blobs.ts';
import { at, type Box, contentBox, type Grey, heightOf, middleX, rangeIn, shareOf, widthOf } from './grey.ts';

/** On the fine picture, whose pixels are about 1 dp. */
export interface Change extends Box {
  pixelCount: number;
}

/** Above a codec's noise and a touch's ripple. */
const CHANGE_CONTRAST = 40;
const CELL_PX = 8;
const SCROLLBAR_PX = 10;
const NOISE_PIXELS = 4;
/** A fainter change counts where it covers this many cells, as the highlight of a selected row does. */
const WASH = { contrast: 14, cells: 120 };

/** Null if more than `maxCells` cells differ. Giving up early is what makes it cheap to compare many screens. */
export function findChanges(before: Grey, after: Grey, maxCells: number): Change[] | null {
  const { top, bottom } = contentBox(after);
  const grid = { width: after.width / CELL_PX, height: after.height / CELL_PX };
  const cells = new Uint8Array(grid.width * grid.height);
  const washed = new Uint8Array(cells.length);
  const [old, fresh] = [new Int32Array(before.pixels.buffer), new Int32Array(after.pixels.buffer)];
  let cellCount = 0;
  for (let row = Math.ceil(top / CELL_PX); row < bottom / CELL_PX; row++) {
    for (let column = 0; (column + 1) * CELL_PX < after.width - SCROLLBAR_PX / 2; column++) {
      if (isEqualCell(old, fresh, row * CELL_PX * after.width + column * CELL_PX, after.width)) continue;
      const difference = differenceIn(before, after, column * CELL_PX, row * CELL_PX);
      if (!difference) continue;
      (difference === 'sharp' ? cells : washed)[row * grid.width + column] = 1;
      cellCount += 1;
    }
    if (cellCount > maxCells) return null;
  }
  const toPixels = (box: Box): Box => ({
    left: box.left * CELL_PX,
    top: box.top * CELL_PX,
    right: box.right * CELL_PX,
    bottom: box.bottom * CELL_PX,
  });
  const washes = findBlobs(washed, grid, 2)
    .filter(({ pixelCount }) => pixelCount >= WASH.cells)
    .map((blob) => ({ ...toPixels(blob), pixelCount: blob.pixelCount * CELL_PX ** 2 }));
  const patches = findBlobs(cells, grid, 1).map((blob) => tightened(toPixels(blob), before, after));
  return [...patches, ...washes].filter(
    (change) => !isTrifle(change) && !isToast(change, after, before) && !isToast(change, before, after),
  );
}

/** Nothing is drawn there. */
export function isEmpty(grey: Grey, box: Box): boolean {
  const [darkest, brightest] = rangeIn(grey, box);
  return brightest - darkest < CHANGE_CONTRAST / 2;
}

/** Most cells of two screenshots are, and four pixels at a time is quick. */
function isEqualCell(old: Int32Array, fresh: Int32Array, firstPixel: number, width: number): boolean {
  for (let y = 0, word = firstPixel >> 2; y < CELL_PX; y++, word += width >> 2) {
    if (old[word] !== fresh[word] || old[word + 1] !== fresh[word + 1]) return false;
  }
  return true;
}

function differenceIn(before: Grey, after: Grey, left: number, top: number): 'sharp' | 'washed' | null {
  let sum = 0;
  for (let y = top; y < top + CELL_PX; y++) {
    for (let x = left; x < left + CELL_PX; x++) {
      const difference = at(after, x, y) - at(before, x, y);
      if (difference >= CHANGE_CONTRAST || difference <= -CHANGE_CONTRAST) return 'sharp';
      sum += difference;
    }
  }
  return Math.abs(sum) >= WASH.contrast * CELL_PX ** 2 ? 'washed' : null;
}

function tightened(cells: Box, before: Grey, after: Grey): Change {
  const change = {
    left: cells.right,
    top: cells.bottom,
    right: cells.left,
    bottom: cells.top,
    pixelCount: 0,
  };
  for (let y = cells.top; y < cells.bottom; y++) {
    for (let x = cells.left; x < cells.right; x++) {
      if (Math.abs(at(after, x, y) - at(before, x, y)) < CHANGE_CONTRAST) continue;
      change.left = Math.min(change.left, x);
      change.right = Math.max(change.right, x + 1);
      change.top = Math.min(change.top, y);
      change.bottom = y + 1;
      change.pixelCount += 1;
    }
  }
  return change;
}

function isTrifle(change: Change): boolean {
  const [wide, high] = [widthOf(change), heightOf(change)];
  const isCaret = wide <= 3 && high >= 14 && high <= 64;
  const isEllipsis = high <= 3 && wide <= 16;
  return change.pixelCount <= NOISE_PIXELS || isCaret || isEllipsis;
}

/** A low, centred plate that `shown` has and `other` lacks. Of a white one on a white page, only the words show. */
function isToast(change: Change, shown: Grey, other: Grey): boolean {
  const { width, height } = shown;
  const isCentred = Math.abs(middleX(change) - width / 2) <= 8;
  const isSized = widthOf(change) > 56 && widthOf(change) < 0.9 * width && heightOf(change) <= 64;
  if (!isCentred || !isSized || change.top < 0.35 * height) return false;
  if (change.top > 0.82 * height && isEmpty(other, change)) return true;

  const inset = Math.floor(widthOf(change) / 4);
  const rim = (grey: Grey, y: number): number =>
    shareOf(
      change.left + inset,
      change.right - inset,
      (x) => Math.abs(at(grey, x, y + 2) - at(grey, x, y - 3)) >= 25,
    );
  return [change.top, change.bottom].every((y) => rim(shown, y) > 0.7 && rim(other, y) < 0.5);
}
