/** What the pages show, each as a resource that follows the feed. */
import type { StoredGraph } from '../../server/store/graph-store.ts';
import type { LoggedEvent } from '../../stream/events.ts';
import { applyEvent, type RunReport } from '../../stream/report.ts';
import { answer, api } from './api.ts';
import { Resource } from './resource.svelte.ts';

/** Older ones are left to the API. */
export const MAX_RAW_EVENTS = 5000;

export function runSource(id: string): Resource<RunReport> {
  return new Resource<RunReport>(
    () => answer(api.runs[':id'].$get({ param: { id: encodeURIComponent(id) } })),
    (report, event) => {
      if (event.run === id && event.seq > report.seq) applyEvent(report, event);
    },
  );
}

/** Oldest first. */
export function eventSource(
  of: { run: string } | { serial: string },
  limit = MAX_RAW_EVENTS,
): Resource<LoggedEvent[]> {
  const query = { ...of, order: 'newest', limit: String(limit) };
  return new Resource<LoggedEvent[]>(
    async () => (await answer(api.events.$get({ query }))).events.reverse(),
    (events, event) => {
      const belongs = 'run' in of ? event.run === of.run : event.serial === of.serial;
      if (belongs && event.seq > (events.at(-1)?.seq ?? 0) && events.push(event) > limit * 1.2) {
        events.splice(0, events.length - limit);
      }
    },
  );
}

export function graphSource(id: string): Resource<StoredGraph> {
  return new Resource(
    async () =>
      (await answer(api.graphs[':id'].$get({ param: { id: encodeURIComponent(id) } }))) as StoredGraph,
  );
}

export function graphListSource() {
  return new Resource(() => answer(api.graphs.$get()));
}
