/** "Is this the same view?": one changed digit is a change; the clock, a caret, a toast or noise is not. */
import { contentRows, type Grey } from './fingerprint.ts';

const CONTRAST = 36;
const NOISE_PIXELS = 2;
const CARET_WIDTH_PX = 2;
const SCROLLBAR_SHARE = 0.025;

export type ViewRelation = 'same' | 'added' | 'other';

/** `added` means that `later` only has more on it, where `earlier` was empty. */
export function compareViews(earlier: Grey, later: Grey): ViewRelation {
  if (earlier.width !== later.width) return 'other';
  const { width, height } = later;
  const [top, bottom] = contentRows(later);
  const box = { left: width, right: 0, top: height, bottom: 0 };
  let changed = 0;
  let overwritten = 0;
  for (let y = top; y < bottom; y++) {
    for (let x = 1; x < width * (1 - SCROLLBAR_SHARE); x++) {
      const at = y * width + x;
      const was = earlier.pixels[at] ?? 0;
      if (Math.abs(was - (later.pixels[at] ?? 0)) < CONTRAST) continue;
      changed += 1;
      if (Math.abs(was - (earlier.pixels[at - 1] ?? 0)) >= CONTRAST) overwritten += 1;
      box.left = Math.min(box.left, x);
      box.right = Math.max(box.right, x);
      box.top = Math.min(box.top, y);
      box.bottom = y;
    }
  }
  const boxHeight = box.bottom - box.top + 1;
  const isCaret = box.right - box.left < CARET_WIDTH_PX && boxHeight >= 5 && boxHeight < height * 0.05;
  const isCentred = Math.abs(box.left + box.right - width) < 5 && box.right - box.left > width * 0.2;
  const isSolid = changed > 0.5 * boxHeight * (box.right - box.left);
  const isToast = isCentred && isSolid && box.top > height * 0.75 && boxHeight < height * 0.08;
  if (changed <= NOISE_PIXELS || isCaret || isToast) return 'same';
  return overwritten < changed * 0.04 ? 'added' : 'other';
}
