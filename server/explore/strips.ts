/** Many apps do not say in their tree which tab is selected. The pixels of each row of like controls then do. */
import { createHash } from 'node:crypto';
import type { Bounds } from '../../stream/actions.ts';
import { openPicture } from '../capture/decode.ts';
import { isTab, partsOf, type UiNode } from '../ui/tree.ts';

/** Hashes of pixels. */
export interface Strip {
  /** Its place, by which it is found on another screen. */
  key: string;
  controls: string[];
  /** Its topmost line. */
  ground: string;
}

/** Tabs lie above the first of these shares of the screen's height, or below the second. */
const BANDS = { top: 0.3, bottom: 0.85 };

export async function stripsOf(png: Buffer, nodes: UiNode[], heightPx: number): Promise<Strip[]> {
  const holders = nodes.filter((node) => isUnmarkedStrip(node, heightPx));
  if (holders.length === 0 || png.length === 0) return [];
  const { data, info } = await openPicture(png).raw().toBuffer({ resolveWithObject: true });
  const hashOf = ([left, top, right, bottom]: Bounds): string => {
    const hash = createHash('sha1');
    for (let y = Math.max(0, top); y < Math.min(bottom, info.height); y++)
      hash.update(
        data.subarray((y * info.width + left) * info.channels, (y * info.width + right) * info.channels),
      );
    return hash.digest('hex').slice(0, 8);
  };
  return holders.map(({ bounds: [left, top, right], children }) => ({
    key: [left, top, children.length].join(),
    controls: children.map(({ bounds }) => hashOf(bounds)),
    ground: hashOf([left, top, right, top + 1]),
  }));
}

/** One control has lost its emphasis, and one has gained it. Over a moving picture all of them change. */
export function showOtherTab(known: Strip[], seen: Strip[]): boolean {
  return seen.some(({ key, controls, ground }) => {
    const before = known.find((strip) => strip.key === key);
    const changed = controls.filter((hash, at) => before && hash !== before.controls[at]);
    return changed.length === 2 && (controls.length > 2 || ground === before?.ground);
  });
}

function isUnmarkedStrip({ bounds: [, top, , bottom], children }: UiNode, heightPx: number): boolean {
  const [first, second] = children;
  if (!first || !second || isTab(first) || (bottom > BANDS.top * heightPx && top < BANDS.bottom * heightPx))
    return false;
  const isLike = (node: UiNode): boolean =>
    node.className === first.className &&
    node.bounds[1] === first.bounds[1] &&
    partsOf(node).some(({ label }) => label);
  return children.every(isLike) && children.some(({ clickable }) => clickable);
}
