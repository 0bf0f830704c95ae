/** Small grey pictures and boxes on them, from which all else about a screen is worked out. */
import type { Size } from '../actions.ts';

export interface Grey extends Size {
  pixels: Uint8Array;
}

/** `right` and `bottom` are just outside it. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The brightness that JPEG and H.264 store, and so the one that they damage least. */
export function greyOf(rgb: Uint8Array, { width, height }: Size): Grey {
  const pixels = new Uint8Array(width * height);
  for (let to = 0, from = 0; to < pixels.length; to++, from += 3) {
    pixels[to] = (77 * (rgb[from] ?? 0) + 150 * (rgb[from + 1] ?? 0) + 29 * (rgb[from + 2] ?? 0) + 128) >> 8;
  }
  return { width, height, pixels };
}

export function halved(grey: Grey): Grey {
  const [width, height] = [grey.width / 2, grey.height / 2];
  const pixels = new Uint8Array(width * height);
  for (let y = 0; y < grey.height; y += 2) {
    for (let x = 0; x < grey.width; x += 2) {
      const sum = at(grey, x, y) + at(grey, x + 1, y) + at(grey, x, y + 1) + at(grey, x + 1, y + 1);
      pixels[(y * width + x) / 2] = (sum + 2) >> 2;
    }
  }
  return { width, height, pixels };
}

export function at({ pixels, width }: Grey, x: number, y: number): number {
  return pixels[y * width + x] ?? 0;
}

/** Between the status bar and the gesture handle. */
export function contentBox({ width, height }: Size): Box {
  const top = Math.round(height * (width > height ? 0.08 : 0.055));
  return { left: 0, top, right: width, bottom: Math.round(height * 0.975) };
}

/** The lowest and the highest level in a box. */
export function rangeIn(grey: Grey, { left, top, right, bottom }: Box): [darkest: number, brightest: number] {
  let [darkest, brightest] = [255, 0];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const level = at(grey, x, y);
      if (level < darkest) darkest = level;
      if (level > brightest) brightest = level;
    }
  }
  return [darkest, brightest];
}

/** How many of the whole numbers from `from` up to `to` pass the test, as a share. */
export function shareOf(from: number, to: number, holds: (index: number) => boolean): number {
  let count = 0;
  for (let index = from; index < to; index++) if (holds(index)) count += 1;
  return to > from ? count / (to - from) : 0;
}

export function median(levels: ArrayLike<number>): number {
  return Uint8Array.from(levels).sort()[levels.length >> 1] ?? 0;
}

export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const areaOf = (box: Box): number => widthOf(box) * heightOf(box);
export const middleX = (box: Box): number => (box.left + box.right) / 2;
export const middleY = (box: Box): number => (box.top + box.bottom) / 2;

export function overlaps(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

export function encloses(outer: Box, { left, top, right, bottom }: Box): boolean {
  return left >= outer.left && right <= outer.right && top >= outer.top && bottom <= outer.bottom;
}

export function padded({ left, top, right, bottom }: Box, px: number): Box {
  return { left: left - px, top: top - px, right: right + px, bottom: bottom + px };
}

export function union(a: Box, b: Box): Box {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/** Joins boxes that belong together, until no two do. */
export function joinBoxes(boxes: Box[], belong: (a: Box, b: Box) => boolean): Box[] {
  const joined: Box[] = [];
  for (const box of boxes) {
    const index = joined.findLastIndex((other) => belong(box, other));
    const partner = joined[index];
    if (partner) joined[index] = union(partner, box);
    else joined.push(box);
  }
  return joined.length < boxes.length ? joinBoxes(joined, belong) : joined;
}
