/** Deletes runs for good, with their recordings and the pictures that nothing else shows. */
import { rm } from 'node:fs/promises';
import { z } from 'zod';
import type { RunSummary } from '../../stream/summary.ts';
import { now } from '../clock.ts';
import { Problem } from '../problem.ts';
import { picturesNamedIn } from '../store/picture-store.ts';
import { agentLogOf } from '../store/store.ts';
import type { Monitor } from './monitor.ts';

const name = z.string().min(1).max(200);

export const selectionSchema = z
  .strictObject({
    runs: z.array(name).min(1).max(10_000).optional(),
    batch: name.optional(),
    olderThanDays: z.number().min(0).optional(),
    dryRun: z.boolean().default(false),
  })
  .refine(
    ({ runs, batch, olderThanDays }) => runs || batch || olderThanDays !== undefined,
    'name runs, a batch or an age',
  );

export type Selection = z.output<typeof selectionSchema>;

export interface Deletion {
  deleted: string[];
  spared: { id: string; cause: string }[];
}

const DAY_MS = 86_400_000;

/** The runs that fit all that the selection says. */
export async function deleteRuns(monitor: Monitor, selection: Selection): Promise<Deletion> {
  const running = monitor.suites.batches().flatMap(({ name, isRunning }) => (isRunning ? name : []));
  const deletion: Deletion = { deleted: [], spared: [] };
  for (const run of selected(monitor, selection)) {
    const cause = causeToSpare(run, running);
    if (cause) deletion.spared.push({ id: run.id, cause });
    else deletion.deleted.push(run.id);
  }
  const announce = (id: string): void =>
    monitor.store.events.append({ type: 'run_deleted', id }, { at: now(), serial: null, run: null });
  if (!selection.dryRun) await eraseRuns(monitor, deletion.deleted, announce);
  return deletion;
}

export async function eraseRuns(
  monitor: Monitor,
  ids: string[],
  onErased: (id: string) => void = () => {},
): Promise<void> {
  const { store, floor, settings } = monitor;
  if (ids.length === 0) return;
  const orphans = new Set<string>();
  for (const id of ids) {
    // On a full disk, the database needs the room that these leave.
    await Promise.all([store.videos.remove(id), rm(agentLogOf(settings.data, id), { force: true })]);
    const { endedAt, node } = store.runs.summary(id) ?? {};
    for (const picture of store.eraser.erase(id)) {
      orphans.add(picture);
      // A copy's pictures were brought after its end.
      store.pictures.release(picture, node ? now() : (endedAt ?? 0));
    }
    store.runs.forget(id);
    floor.phones.find(({ device }) => device.run === id)?.forgetRun();
    onErased(id);
  }
  store.eraser.clearJournal();
  await store.audits.withdraw(new Set(ids));
  await deletePictures(monitor, orphans);
}

function selected({ store }: Monitor, { runs, batch, olderThanDays }: Selection): RunSummary[] {
  const named =
    runs &&
    [...new Set(runs)].map((id) => {
      const summary = store.runs.summary(id);
      if (!summary) throw new Problem('not_found', `There is no run "${id}", so none was deleted`);
      return summary;
    });
  if (batch && !store.runs.summariesWith('any').some(({ tags }) => tags.batch === batch))
    throw new Problem('not_found', `No run is in a batch "${batch}"`);
  const before = olderThanDays === undefined ? Infinity : now() - olderThanDays * DAY_MS;
  return (named ?? store.runs.summariesWith('any')).filter(
    ({ tags, startedAt }) => (!batch || tags?.batch === batch) && startedAt < before,
  );
}

function causeToSpare({ status, pinned, tags }: RunSummary, runningBatches: string[]): string | null {
  if (status === 'running') return 'It is still running';
  if (pinned) return 'It is pinned';
  return runningBatches.includes(tags?.batch ?? '') ? 'Its suite is still running' : null;
}

async function deletePictures({ store, explorations }: Monitor, orphans: Set<string>): Promise<void> {
  const drafts = explorations.list().map(({ id }) => JSON.stringify(explorations.draft(id)));
  for (const texts of [drafts, store.eraser.graphTexts()])
    for (const text of texts) for (const picture of picturesNamedIn(text)) orphans.delete(picture);
  for (const picture of orphans) {
    if (!store.eraser.isShown(picture)) store.pictures.removeIfReleased(picture);
    await new Promise(setImmediate);
  }
}
