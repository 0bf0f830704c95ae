/** Looks for one screen's marks on another. */
import type { Fingerprint } from '../fingerprint.ts';
import { type Box, type Grey, heightOf, overlaps } from '../grey.ts';

/** `moved` is by scrolling. `restyled` is the same shape in other colours. `replaced` has another mark in its place. */
export type Fate = 'same' | 'moved' | 'restyled' | 'replaced' | 'gone';

interface Likeness {
  /** The correlation of the pixels, from −1 to 1. */
  shape: number;
  /** How far brightness and contrast differ; 0 is not at all. */
  style: number;
}

/** A scrolled mark falls between the pixels in another way, so less is asked of it. */
const SHAPE = { inPlace: 0.86, scrolled: 0.8, recoloured: 0.6, inverted: -0.7 };
const RESTYLED = 0.4;

/** Loops and pages ask about the same pairs of screens. */
const FOUND = new WeakMap<Fingerprint, WeakMap<Fingerprint, Fate[]>>();

export const isKept = (fate: Fate | undefined): boolean => fate === 'same' || fate === 'moved';

/** One for each mark of `from`, in their order. */
export function fatesOf(from: Fingerprint, on: Fingerprint): Fate[] {
  const known = FOUND.get(from) ?? new WeakMap<Fingerprint, Fate[]>();
  const fates = known.get(on) ?? from.marks.map((mark) => fateOf(mark, from.grey, on));
  FOUND.set(from, known.set(on, fates));
  return fates;
}

function fateOf(mark: Box, source: Grey, on: Fingerprint): Fate {
  const { shape, style } = compare(mark, source, on.grey, 0);
  if (shape >= SHAPE.inPlace) return style < RESTYLED ? 'same' : 'restyled';

  for (const other of on.marks) {
    const isSizedAlike =
      Math.abs(other.left - mark.left) <= 2 &&
      Math.abs(other.right - mark.right) <= 2 &&
      Math.abs(heightOf(other) - heightOf(mark)) <= 3;
    if (!isSizedAlike) continue;
    for (let shift = other.top - mark.top - 1; shift <= other.top - mark.top + 1; shift++) {
      const there = shift === 0 ? null : compare(mark, source, on.grey, shift);
      if (there && there.shape >= SHAPE.scrolled && there.style < 0.5)
        return Math.abs(shift) <= 2 ? 'same' : 'moved';
    }
  }
  if (shape < SHAPE.inverted || (shape > SHAPE.recoloured && style > RESTYLED)) return 'restyled';
  return on.marks.some((other) => overlaps(mark, other)) ? 'replaced' : 'gone';
}

/** A box on `a`, with a pixel around it, against the box `shift` rows further down on `b`. */
function compare({ left, top, right, bottom }: Box, a: Grey, b: Grey, shift: number): Likeness {
  let sumA = 0;
  let sumB = 0;
  let squaresA = 0;
  let squaresB = 0;
  let products = 0;
  const own = a.pixels;
  const other = b.pixels;
  const offset = shift * a.width;
  for (let y = top - 1; y <= bottom; y++) {
    for (let index = y * a.width + left - 1, end = y * a.width + right; index <= end; index++) {
      const levelA = own[index] ?? 0;
      const levelB = other[index + offset] ?? 0;
      sumA += levelA;
      sumB += levelB;
      squaresA += levelA * levelA;
      squaresB += levelB * levelB;
      products += levelA * levelB;
    }
  }
  const count = (right - left + 2) * (bottom - top + 2);
  const spreadA = squaresA - (sumA * sumA) / count;
  const spreadB = squaresB - (sumB * sumB) / count;
  if (spreadB < 2 * count) return { shape: 0, style: 1 };
  return {
    shape: (products - (sumA * sumB) / count) / Math.sqrt(spreadA * spreadB),
    style: Math.abs(spreadA - spreadB) / (spreadA + spreadB) + Math.abs(sumA - sumB) / count / 128,
  };
}
