/** What speaks for and against a screen being a state. Each clue is from 0 to 1. */
import { contentBox, shareOf } from '../grey.ts';
import { TONE_CELL_PX } from '../read/tones.ts';
import { type Finding, type Pairing, saturate, weigh } from './pairing.ts';
import type { Popup } from './popups.ts';
import { TONE_APART } from './portrait.ts';

export interface Clues {
  marksKept: number;
  toolbarKept: number;
  /** On both sides. A list that is merely longer differs on one side only. */
  marksChanged: number;
  /** Of those that all the state's pictures share, though much else differs between them. */
  stableMarksLost: number;
  iconsLost: number;
  toolbarIconsReplaced: number;
  subheaderLost: number;
  subheaderIconsLost: number;
  controlsRestyled: number;
  /** Where a page has few controls of its own and no other text has stayed, its title is what names it. */
  retitled: number;
  toolbarRecoloured: number;
  groundRecoloured: number;
  popupFloats: number;
  popup: number;
  popupCovers: number;
}

type Test = (finding: Finding) => boolean;

export function cluesOf(pairing: Pairing, popup: Popup): Clues {
  const { screen, picture, portrait, findings } = pairing;
  const amount = (half: number, holds: Test): number => saturate(weigh(pairing, holds), half);
  const share = (holds: Test, among: Test): number =>
    weigh(pairing, (each) => among(each) && holds(each)) / (weigh(pairing, among) + 0.6);
  const lostShare = (among: Test): number => share(isLost, (each) => (each.kept || each.lost) && among(each));
  const bothWays = (measure: (isOfSide: Test) => number): number =>
    Math.min(measure(isOfState), measure(isOfScreen));

  const titleLost = amount(0.6, ({ mark, lost }) => lost && mark.zone === 'toolbar' && mark.kind === 'text');
  const textKept = amount(1.5, ({ mark, kept }) => kept && mark.kind === 'text');
  const frameKept = amount(2.5, ({ mark, fate }) => fate === 'same' && mark.zone !== 'body');
  const toolbarRow = Math.round(contentBox(screen.grey).top / TONE_CELL_PX);
  const floorRow = Math.min(screen.foreground.bottom, picture.foreground.bottom) / TONE_CELL_PX;

  return {
    marksKept: amount(7.5, ({ kept }) => kept),
    toolbarKept: saturate(findings.filter((each) => inToolbar(each) && each.fate === 'same').length, 6),
    marksChanged: bothWays((isOfSide) => share(({ kept }) => !kept, isOfSide)),
    stableMarksLost: portrait.isVaried ? lostShare(isOfState) : 0,
    iconsLost: amount(2, isLostIcon),
    toolbarIconsReplaced: bothWays((isOfSide) =>
      amount(
        0.6,
        (each) => isOfSide(each) && inToolbar(each) && isLostIcon(each) && each.fate !== 'restyled',
      ),
    ),
    subheaderLost: lostShare(inSubheader),
    subheaderIconsLost: amount(2, (each) => inSubheader(each) && isLostIcon(each)),
    controlsRestyled: amount(
      2,
      ({ mark, fate, lost }) => lost && fate === 'restyled' && mark.zone !== 'body',
    ),
    retitled: titleLost * (1 - textKept) * (1 - frameKept),
    toolbarRecoloured: recoloured(pairing, toolbarRow, toolbarRow + 3),
    groundRecoloured: recoloured(pairing, toolbarRow, floorRow),
    popupFloats: popup.floating,
    popup: popup.alone ** 2,
    popupCovers: popup.covering,
  };
}

const isOfState: Test = ({ side }) => side === 'state';
const isOfScreen: Test = ({ side }) => side === 'screen';
const inToolbar: Test = ({ mark }) => mark.zone === 'toolbar';
const inSubheader: Test = ({ mark }) => mark.zone === 'subheader';
const isLost: Test = ({ lost }) => lost;
const isLostIcon: Test = ({ mark, lost }) => lost && mark.kind === 'icon';

/** The share of the ground in these rows of tones that has changed, though it never does within the state. */
function recoloured({ screen, picture, portrait }: Pairing, fromRow: number, toRow: number): number {
  const { width, pixels } = screen.tones;
  return shareOf(fromRow * width, Math.floor(toRow) * width, (cell) => {
    const change = Math.abs((pixels[cell] ?? 0) - (picture.tones.pixels[cell] ?? 0));
    return change > TONE_APART && !portrait.shifting.has(cell);
  });
}
