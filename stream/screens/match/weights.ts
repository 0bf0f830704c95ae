import type { Clues } from './clues.ts';

/** What each clue adds to the log-odds that a screen is a state. `npm run bench weights` fits them. */
export const WEIGHTS: Record<keyof Clues | 'base', number> = {
  base: -0.3,
  marksKept: 4,
  toolbarKept: 8.2,
  marksChanged: -3.1,
  stableMarksLost: -0.5,
  iconsLost: -3.4,
  toolbarIconsReplaced: -4.1,
  subheaderLost: -1.3,
  subheaderIconsLost: -0.6,
  controlsRestyled: -4.2,
  retitled: -3,
  toolbarRecoloured: -3.5,
  groundRecoloured: -0.5,
  popupFloats: -4,
  popup: -4.1,
  popupCovers: -3.5,
};
