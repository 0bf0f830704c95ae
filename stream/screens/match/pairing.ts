/** A screen set against one picture of a state, mark by mark and in both directions. */
import type { Fingerprint } from '../fingerprint.ts';
import type { Mark } from '../read/marks.ts';
import { type Fate, fatesOf, isKept } from './fates.ts';
import { cellsOf, type Portrait } from './portrait.ts';

export interface Finding {
  mark: Mark;
  /** Whose mark it is. */
  side: 'screen' | 'state';
  fate: Fate;
  kept: boolean;
  /** Not kept, and the state's own pictures give no excuse for that. */
  lost: boolean;
}

export interface Pairing {
  screen: Fingerprint;
  picture: Fingerprint;
  portrait: Portrait;
  findings: Finding[];
}

/** One for each of the state's pictures. */
export function pair(screen: Fingerprint, portrait: Portrait): Pairing[] {
  const screenFates = portrait.prints.map((picture) => fatesOf(screen, picture));
  const isExcused = screen.marks.map((mark, index) => {
    if (screenFates.some((fates) => isKept(fates[index]))) return true;
    const cells = cellsOf(mark, screen);
    return cells.filter((cell) => portrait.restless.has(cell)).length >= cells.length / 2;
  });
  return portrait.prints.map((picture, index) => ({
    screen,
    picture,
    portrait,
    findings: [
      ...findingsOf('state', picture.marks, fatesOf(picture, screen), portrait.isLoose[index]),
      ...findingsOf('screen', screen.marks, screenFates[index], isExcused),
    ],
  }));
}

/** The weight of the findings that pass a test. */
export function weigh({ findings }: Pairing, holds: (finding: Finding) => boolean): number {
  let sum = 0;
  for (const finding of findings) if (holds(finding)) sum += finding.mark.weight;
  return sum;
}

/** Takes an amount into 0 to 1. It is a half at `half`, and each further bit adds less. */
export function saturate(amount: number, half: number): number {
  return amount / (amount + half);
}

function findingsOf(
  side: Finding['side'],
  marks: Mark[],
  fates: Fate[] = [],
  isExcused: boolean[] = [],
): Finding[] {
  return marks.map((mark, index) => {
    const fate = fates[index] ?? 'gone';
    const kept = isKept(fate);
    return { mark, side, fate, kept, lost: !kept && !isExcused[index] };
  });
}
