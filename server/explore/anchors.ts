/** Decides which known state a screen is, if any. */
import { ANCHOR_SCORE, OURS } from '../../config/explorer.ts';
import type { Place } from './chart.ts';
import type { Move } from './moves.ts';
import type { Page } from './page.ts';
import { showOtherTab } from './strips.ts';

export interface Arrival {
  page: Page;
  /** Its name by content, or the model's. */
  name: string;
  role: string | null;
  /** The move that led here. */
  move: Move | null;
  /** The state that was expected. */
  pending: string | null;
}

/** Two pages with other titles must share so many controls to be one, by the kind of row that opened them. */
const ITEM_CONTROLS = { content: 2, menu: 4 };

export function findAnchor(places: Place[], arrival: Arrival): Place | null {
  const scored = places
    .filter(
      (place) =>
        (place.names.includes(arrival.name) || isSameTemplate(place, arrival)) && mayMerge(place, arrival),
    )
    .map((place) => ({ place, score: anchorScore(place, arrival) }))
    .filter(({ score }) => score >= OURS.anchorScore);
  return scored.sort((a, b) => b.score - a.score)[0]?.place ?? null;
}

export function anchorScore(place: Place, { page, pending }: Arrival): number {
  return (
    ANCHOR_SCORE.samePng * Number(place.pngs.includes(page.hashes.png)) +
    ANCHOR_SCORE.sameStructure * Number(page.hasTree && place.structures.includes(page.hashes.structure)) +
    (place.page.activity === page.activity ? ANCHOR_SCORE.sameActivity : ANCHOR_SCORE.otherActivity) +
    ANCHOR_SCORE.pending * Number(place.id === pending)
  );
}

/** Never across a dialog, a tab, a role, or a scroll that shows mostly other controls. */
function mayMerge(place: Place, { page, role, move, pending }: Arrival): boolean {
  const known = place.page;
  if (known.overlay !== page.overlay || known.keyboard !== page.keyboard) return false;
  if (known.tabs.join() !== page.tabs.join() || (role && place.role && role !== place.role)) return false;
  if (place.pngs.includes(page.hashes.png)) return true;
  if (showOtherTab(known.strips, page.strips)) return false;
  const isExpected = place.id === pending && move?.kind !== 'swipe';
  if (!known.hasTree || !page.hasTree) return isExpected;

  const least = page.overlay ? OURS.overlap.overlay : OURS.overlap.page;
  const [a, b] = [untitled(known), untitled(page)];
  // A list that shows other things where it was expected, and has not been scrolled, is a feed.
  const isListAlike =
    place.isVolatile || (isExpected && !page.overlay) || overlap(a.scrolling, b.scrolling) >= least;
  return (
    isListAlike && overlap(a.fixed, b.fixed) >= least && overlap(known.frame, page.frame) >= OURS.overlap.page
  );
}

export function showsOtherRows({ page: known }: Place, page: Page): boolean {
  return overlap(untitled(known).scrolling, untitled(page).scrolling) < OURS.overlap.page;
}

export function echoesRow({ page, move }: Pick<Arrival, 'page' | 'move'>): boolean {
  return Boolean(page.title && move?.family && move.label.includes(page.title));
}

/** The pages of two products differ in their title and in little else. Those of two settings differ in more. */
function isSameTemplate(place: Place, arrival: Arrival): boolean {
  if (!place.isItem || !(echoesRow(arrival) || place.id === arrival.pending)) return false;
  const [a, b] = [place.page, arrival.page].map((page) => Object.values(untitled(page)).flat()) as [
    string[],
    string[],
  ];
  const least = ITEM_CONTROLS[arrival.move?.isContent ? 'content' : 'menu'];
  return overlap(a, b) >= OURS.overlap.item && a.filter((label) => b.includes(label)).length >= least;
}

function untitled({ fixed, scrolling, title }: Page): Pick<Page, 'fixed' | 'scrolling'> {
  return {
    fixed: fixed.filter((label) => label !== title),
    scrolling: scrolling.filter((label) => label !== title),
  };
}

/** Shared entries ÷ all entries. Two empty lists agree. */
function overlap(a: string[], b: string[]): number {
  const all = new Set([...a, ...b]).size;
  return all === 0 ? 1 : a.filter((each) => b.includes(each)).length / all;
}
