import { changesBetween, echoOf, type Frame } from './echoes.ts';
import { compare, overlayBetween } from './match/compare.ts';
import { portray } from './match/portrait.ts';
import { type Identity, NO_IDENTITY } from './sight.ts';

interface Known extends Frame {
  view: number;
  page: number;
}

/** Each takes 400 kB. */
const REMEMBERED_VIEWS = 48;
/** A view is held against these many of the newest, and against any older one from which it differs little. */
const RECENT_VIEWS = 12;

/** Numbers the views and pages of one run. It forgets the views that have been away longest. */
export class ScreenMemory {
  /** The newest first. */
  #known: Known[] = [];
  #nextView: number;

  constructor(firstView = 0) {
    this.#nextView = firstView;
  }

  identify(frame: Frame): Identity {
    if (frame.print.quality === 'protected') return NO_IDENTITY;
    const others = this.#known.map((known) => ({ known, changes: changesBetween(known, frame) }));
    const entry = others.find(({ changes }) => changes?.length === 0)?.known ?? this.#enter(frame);

    const echoes: Identity['echoes'] = {};
    for (const [age, { known, changes }] of others.entries()) {
      const isWorthIt = known !== entry && (age < RECENT_VIEWS || (changes && changes.length <= 6));
      const echo = isWorthIt && echoOf(known, frame, changes);
      if (echo) echoes[known.view] = echo;
    }
    this.#known = [entry, ...this.#known.filter((known) => known !== entry)].slice(0, REMEMBERED_VIEWS);
    return { view: entry.view, page: entry.page, echoes };
  }

  #enter({ fine, print }: Frame): Known {
    const view = this.#nextView++;
    const newestOfPages = this.#known.filter(
      ({ page }, age) => this.#known.findIndex((known) => known.page === page) === age,
    );
    const [best] = newestOfPages
      .filter((known) => known.fine.width === fine.width && !overlayBetween(known.print, print))
      .map(({ page, print: other }) => ({ page, logOdds: compare(print, portray([other])).logOdds }))
      .sort((a, b) => b.logOdds - a.logOdds);
    return { fine, print, view, page: best && best.logOdds > 0 ? best.page : view };
  }
}
