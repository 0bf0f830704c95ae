/** Sorts pictures into the states of a graph, and groups those that it lacks. Graphs are made from such groups. */
import type { Fingerprint } from './fingerprint.ts';
import { Atlas, type KnownState } from './match/atlas.ts';
import type { Hints } from './match/hints.ts';
import type { Match, Quality } from './sight.ts';

export interface Glance {
  quality: Quality;
  /** A dialog or a sheet lies over a dimmed page. */
  dimmed: boolean;
  keyboard: boolean;
}

/** A readable picture has either a `state` or a `group`. */
export interface Sorted extends Glance {
  state: string | null;
  group: number | null;
  /** Its state or group had no picture of this view. */
  isNews: boolean;
  fault?: string;
}

/** More pictures of one state teach little, and each is held against every other. */
export const MAX_STATE_PICTURES = 6;

export function glanceAt({ quality, foreground }: Fingerprint): Glance {
  return { quality, dimmed: foreground.dimmed, keyboard: foreground.keyboard !== null };
}

export function unsorted(fault: string): Sorted {
  return {
    quality: 'missing',
    dimmed: false,
    keyboard: false,
    state: null,
    group: null,
    isNews: false,
    fault,
  };
}

export class Sorter {
  readonly #known: Atlas | null;
  readonly #found = new Atlas([]);
  readonly #groups: KnownState[] = [];

  constructor(known: Atlas | null) {
    this.#known = known;
  }

  take(print: Fingerprint, hints: Hints = {}): Sorted {
    const nowhere = { ...glanceAt(print), state: null, group: null, isNews: false };
    const known = likelyOf(this.#known?.locate(print, hints));
    if (known && !known.isNews) return { ...nowhere, ...known, quality: 'readable' };
    if (print.quality !== 'readable') return nowhere;

    const found = likelyOf(this.#found.locate(print, hints));
    if (known && (!found || known.similarity >= found.similarity))
      return { ...nowhere, state: known.state, isNews: true };
    const group = Number(found?.state ?? this.#groups.length);
    const isNews = found?.isNews ?? true;
    if (isNews) this.#add(group, print, hints);
    return { ...nowhere, group, isNews };
  }

  #add(group: number, print: Fingerprint, { activity, controls }: Hints): void {
    const before = this.#groups[group] ?? { id: String(group), prints: [] };
    if (before.prints.length >= MAX_STATE_PICTURES) return;
    const state = {
      id: before.id,
      prints: [...before.prints, print],
      activities: [...(before.activities ?? []), ...(activity ? [activity] : [])],
      controls: [...(before.controls ?? []), ...(controls ? [controls] : [])],
    };
    this.#groups[group] = state;
    this.#found.put(state);
  }
}

/** A screen that fits two states alike goes to the nearer, since a third such state would help nobody. */
function likelyOf(match?: Match | null): { state: string; similarity: number; isNews: boolean } | null {
  const nearest = match?.nearest;
  if (!nearest || nearest.similarity <= 0.5) return null;
  return { state: nearest.state, similarity: nearest.similarity, isNews: nearest.similarity < 1 };
}
