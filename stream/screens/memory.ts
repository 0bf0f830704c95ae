import type { Fingerprint } from './fingerprint.ts';
import { isSamePage } from './matcher.ts';
import type { Sight } from './sight.ts';
import { compareViews } from './views.ts';

type Identity = Pick<Sight, 'view' | 'page' | 'addsTo'>;

const REMEMBERED_VIEWS = 48;

/** Numbers the views and pages of one run. It forgets the views that have been away longest. */
export class ScreenMemory {
  #known: (Identity & { view: number; print: Fingerprint })[] = [];
  #nextView = 0;

  identify(print: Fingerprint): Identity {
    if (print.quality === 'protected') return { view: null, page: null, addsTo: [] };
    const addsTo: number[] = [];
    let entry = this.#known.find((known) => {
      const relation = compareViews(known.print.grey, print.grey);
      if (relation === 'added') addsTo.push(known.view);
      return relation === 'same';
    });
    if (!entry) {
      const view = this.#nextView++;
      const page = this.#known.find((known) => isSamePage(known.print, print))?.page ?? view;
      entry = { view, page, addsTo, print };
    }
    this.#known = [entry, ...this.#known.filter((known) => known !== entry)].slice(0, REMEMBERED_VIEWS);
    return { view: entry.view, page: entry.page, addsTo: entry.addsTo };
  }
}
