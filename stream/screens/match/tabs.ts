/** Sees that another tab is selected: in one row of labels, one has gained emphasis and another has lost it. */
import { at, type Box, type Grey, heightOf, median, middleY, widthOf } from '../grey.ts';
import type { Finding, Pairing } from './pairing.ts';

/** The change of emphasis, as a share, that a colour, a bold face or an underline makes at least. */
const SWITCHED = 0.08;
const STEADY = 0.05;
const UNDERLINE_PX = 9;

export function isOtherTab({ screen, picture, findings }: Pairing): boolean {
  const labels = findings.filter((finding) => mayBeTab(finding, picture.grey, picture.foreground.dimmed));
  const changes = labels.map(({ mark, fate }) => {
    const [now, before] = [emphasisOf(mark, screen.grey), emphasisOf(mark, picture.grey)];
    return { y: middleY(mark), fate, gain: (now - before) / (now + before + 1) };
  });
  return changes.some(({ y }) => {
    const row = changes.filter((other) => Math.abs(other.y - y) <= 3);
    if (row.some(({ fate }) => fate === 'gone' || fate === 'moved')) return false;
    // A selected icon is often another drawing, which only counts while the rest of its row stands still.
    const steady = row.filter(({ fate, gain }) => fate === 'same' && Math.abs(gain) < STEADY).length;
    const tabs = steady >= Math.max(2, row.length - 2) ? row : row.filter(({ fate }) => fate !== 'replaced');
    return tabs.some(({ gain }) => gain > SWITCHED) && tabs.some(({ gain }) => gain < -SWITCHED);
  });
}

function mayBeTab({ mark, side }: Finding, { width, height }: Grey, inDialog: boolean): boolean {
  const isPlaced = mark.zone !== 'body' || (!inDialog && mark.bottom < height / 3);
  const isSized = heightOf(mark) < 20 && widthOf(mark) < 0.4 * width;
  return side === 'state' && mark.kind !== 'texture' && isPlaced && isSized;
}

/** How much a label, with what is under it, stands out from its bar. */
function emphasisOf({ left, top, right, bottom }: Box, grey: Grey): number {
  const start = (top - 3) * grey.width;
  const bar = median(grey.pixels.subarray(start, start + grey.width));
  let sum = 0;
  for (let y = top - 2; y < Math.min(grey.height, bottom + UNDERLINE_PX); y++) {
    for (let x = left; x < right; x++) sum += Math.abs(at(grey, x, y) - bar);
  }
  return sum;
}
