/** "Which state is this?": compares where two screens have edges, band by band. */
import type { Fingerprint } from './fingerprint.ts';
import type { Match } from './sight.ts';

export interface KnownState {
  id: string;
  prints: Fingerprint[];
}

const SAME_PAGE = 0.72;
const BANDS = 26;

export function locate(print: Fingerprint, states: KnownState[]): Match {
  const [nearest = null] = states
    .map(({ id, prints }) => ({
      state: id,
      similarity: Math.max(...prints.map((own) => similarity(own, print))),
    }))
    .sort((a, b) => b.similarity - a.similarity);
  return { state: nearest && nearest.similarity >= SAME_PAGE ? nearest.state : null, nearest };
}

export function isSamePage(a: Fingerprint, b: Fingerprint): boolean {
  return similarity(a, b) >= SAME_PAGE;
}

function similarity(a: Fingerprint, b: Fingerprint): number {
  if (a.grey.width !== b.grey.width) return 0;
  const bandCells = a.edges.length / BANDS;
  let agreement = 0;
  let weights = 0;
  for (let band = 0; band < BANDS; band++) {
    let shared = 0;
    let total = 0;
    for (let cell = band * bandCells; cell < (band + 1) * bandCells; cell++) {
      shared += Math.min(a.edges[cell] ?? 0, b.edges[cell] ?? 0);
      total += Math.max(a.edges[cell] ?? 0, b.edges[cell] ?? 0);
    }
    if (total === 0) continue;
    // Title bars and tab bars say more about a page than its body does.
    const weight = band < 4 || band >= BANDS - 3 ? 3 : 1;
    agreement += (weight * shared) / total;
    weights += weight;
  }
  const dimming = Math.abs(a.brightness - b.brightness) / 255;
  return Math.max(0, (weights > 0 ? agreement / weights : 1) - dimming);
}
