/** Stores a log as a finished run, after it has gone through the same pipeline as a live one. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { actionSchema, sizeSchema } from '../../stream/actions.ts';
import type { Event } from '../../stream/events.ts';
import { emptyReport, type RunReport } from '../../stream/report.ts';
import { findingsOf } from '../analyze.ts';
import { now } from '../clock.ts';
import { openGuide } from '../eyes/guide.ts';
import { decisionShape, movingSchema } from '../files/run-folder.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { Problem } from '../problem.ts';

const MAX_STEPS = 5000;
/** Logs have no times that all formats share, so their steps are replayed at this pace. */
const STEP_MS = 2000;

const name = z.string().min(1).max(200);
const picture = name.nullable();

/** Its pictures are in the store already. */
export const arrivalSchema = z.strictObject({
  format: name,
  source: z.string().max(4000),
  faults: z.array(z.string()).default([]),
  batch: name,
  agent: name,
  condition: name.optional(),
  instruction: z.string().max(20_000).nullable(),
  graph: name.optional(),
  task: name.optional(),
  taskName: name.nullish(),
  screen: sizeSchema.nullable(),
  success: z.boolean().nullable(),
  reference: picture,
  steps: z
    .array(
      z.object({
        ...decisionShape,
        before: picture,
        after: picture,
        hints: z
          .object({
            activity: z.string().optional(),
            controls: z.array(z.string()).optional(),
            moving: movingSchema.optional(),
          })
          .optional(),
      }),
    )
    .max(MAX_STEPS, `a log may have ${MAX_STEPS} steps`),
});

export type Arrival = z.output<typeof arrivalSchema>;

export interface Admitted {
  id: string;
  /** False if it had been imported before. */
  isNew: boolean;
  steps: number;
  /** Where it has been analysed. */
  loops?: number;
  /** As stored, which a second import does not change. */
  batch?: string;
  instruction?: string | null;
}

/** A run's id comes from its content, so that the same log is never stored twice. */
export function idOf({ agent, condition, steps }: Arrival): string {
  const content = steps.map(({ action, thought, before, after }) => [
    actionSchema.parse(action),
    thought ?? null,
    before,
    after,
  ]);
  return createHash('sha256')
    .update(JSON.stringify([agent, condition, content]))
    .digest('hex')
    .slice(0, 12);
}

export async function admitRun(monitor: Monitor, arrival: Arrival): Promise<Admitted> {
  const { store, graphs, eyes, settings } = monitor;
  const { graph, task, steps, reference } = arrival;
  const id = idOf(arrival);
  const admitted = (
    { steps: { length }, loops, tags, instruction }: RunReport,
    isNew: boolean,
  ): Admitted => ({
    id,
    isNew,
    steps: length,
    loops: loops.length,
    batch: tags.batch,
    instruction,
  });
  const absent = [reference, ...steps.flatMap(({ before, after }) => [before, after])].find(
    (each) => each && !store.pictures.has(each),
  );
  if (absent)
    throw new Problem('invalid', `There is no picture "${absent}"`, 'Send it to POST /api/pictures first');
  if (store.runs.summary(id)) {
    if (graph) await monitor.attachTask(id, graph, task);
    return admitted(monitor.report(id), false);
  }

  const assignment = graph ? await graphs.assign(graph, task) : null;
  const startedAt = now() - steps.length * STEP_MS;
  const timeOf = (step: number): number => startedAt + step * STEP_MS;
  const findings = await findingsOf(
    arrival,
    openGuide(eyes, assignment, (each) => store.pictures.fileOf(each)),
    settings,
    timeOf,
  );
  // The same log may have come from elsewhere meanwhile.
  if (store.runs.summary(id)) return admitted(monitor.report(id), false);

  for (const earlier of store.runs.importedFrom(arrival.source).filter((run) => isRepairOf(arrival, run)))
    store.runs.record(earlier, { type: 'superseded', by: id }, now());
  const report = emptyReport(id, null);
  const record = (event: Event, at: number): void => store.runs.record(report, event, at);
  record(startOf(arrival), startedAt);
  if (assignment) record({ type: 'task', task: assignment.ref }, startedAt);
  for (const cause of arrival.faults) record({ type: 'gap', cause }, startedAt);
  for (const { at, ...finding } of findings) record(finding, at);
  if (arrival.success !== null)
    record({ type: 'outcome', source: 'harness', success: arrival.success }, timeOf(steps.length));
  record(
    { type: 'run_ended', status: 'completed', cause: `Imported from ${arrival.format}` },
    timeOf(steps.length),
  );
  return admitted(report, true);
}

function isRepairOf({ agent, condition, batch }: Arrival, { gaps, tags, ...earlier }: RunReport): boolean {
  const isSameTrial = earlier.agent === agent && tags.condition === condition && tags.batch === batch;
  return isSameTrial && gaps.length > 0 && !earlier.supersededBy;
}

function startOf({
  instruction,
  agent,
  batch,
  condition,
  taskName,
  reference,
  format,
  source,
}: Arrival): Event {
  const tags = { batch, condition, task: taskName ?? undefined, reference: reference ?? undefined };
  return { type: 'run_started', instruction, agent, tags, imported: { format, source } };
}
