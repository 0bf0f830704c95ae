import type { Size } from '../actions.ts';
import type { Shot } from '../signals.ts';

/** Only a `readable` screen can be a state. `missing` covers broken pictures too. */
export type Quality = 'readable' | 'loading' | 'blank' | 'protected' | 'missing';

/** The answer to "which state is this?" */
export interface Match {
  state: string | null;
  /** The most similar state, also where it was too far off to be named. */
  nearest: Candidate | null;
}

export interface Candidate {
  state: string;
  similarity: number;
}

/** All that labels and loops need to know about a screenshot. */
export interface Sight {
  picture: string | null;
  size: Size | null;
  quality: Quality;
  /** Why the picture could not be read. */
  fault?: string;
  match: Match | null;
  /** Within a run, equal numbers mean the same view: the fine question. */
  view: number | null;
  /** Within a run, equal numbers mean the same page, whatever it holds: the coarse question, without a graph. */
  page: number | null;
  /** Earlier views that this one only adds to. */
  addsTo: number[];
}

/** Looks at one run's screenshots, in their order. It never rejects. */
export type Recognise = (shot: Shot) => Promise<Sight>;

export function unseen(shot: Shot, fault = shot.fault): Sight {
  const quality = shot.refused ? 'protected' : 'missing';
  return { picture: null, size: null, quality, fault, match: null, view: null, page: null, addsTo: [] };
}

export function stateOf(sight: Sight | null): string | null {
  return sight?.match?.state ?? null;
}
