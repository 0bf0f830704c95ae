/** A stored run as the files of a run folder, which `analyze` and the virtual phone read. */
import { createReadStream } from 'node:fs';
import type { StepRecord } from '../../stream/events.ts';
import type { Graph } from '../../stream/graph/schema.ts';
import type { RunReport } from '../../stream/report.ts';
import { referenceOf } from '../judging/triggers.ts';
import { Problem } from '../problem.ts';
import type { Store } from '../store/store.ts';
import type { Recording } from '../store/video-store.ts';
import { plainMp4 } from './plain-mp4.ts';

export interface RunFile {
  name: string;
  input: string | AsyncIterable<Uint8Array>;
}

export function recordingOf({ id, video, status }: RunReport): Recording {
  if (video && !video.deleted) return { run: id, startedAt: video.startedAt };
  if (video)
    throw new Problem('not_found', `The recording of run ${id} was deleted`, 'Pin a run to keep its own');
  throw new Problem('not_found', `Run ${id} has no recording${status === 'running' ? ' yet' : ''}`);
}

/** Each file is opened when its turn comes. */
export function* runFiles(store: Store, live: RunReport): Generator<RunFile> {
  const report = structuredClone(live);
  const { instruction, agent, steps, task, video, outcome } = report;
  const reference = referenceOf(report);
  // A judge is measured against these, so its own word is no label.
  const success = outcome?.source === 'person' || outcome?.source === 'harness' ? outcome.success : undefined;
  const graph = task && store.graphs.find(task.graph)?.graph;

  const screen = steps.find((step) => step?.size)?.size;
  yield {
    name: 'run.json',
    input: json({
      version: 1,
      instruction,
      agent,
      task: task?.id,
      success,
      reference,
      screen,
      steps: steps.filter(Boolean).map(recordedStep),
    }),
  };
  yield { name: 'report.json', input: json(report) };
  if (graph) yield { name: 'graph.json', input: json(graph) };

  const pictures = [
    reference,
    ...steps.flatMap(({ before, after }) => [before, after]),
    ...(graph?.states.flatMap(({ screenshots }) => screenshots) ?? []),
  ];
  yield* pictureFiles(store, pictures);
  if (video && !video.deleted)
    yield { name: 'video.mp4', input: plainMp4(store.videos, recordingOf(report)) };
}

/** A stored graph as the files of a graph folder. */
export function* graphFiles(store: Store, graph: Graph): Generator<RunFile> {
  yield { name: 'graph.json', input: json(graph) };
  yield* pictureFiles(
    store,
    graph.states.flatMap(({ screenshots }) => screenshots),
  );
}

function* pictureFiles({ pictures }: Store, ids: (string | null | undefined)[]): Generator<RunFile> {
  for (const id of new Set(ids)) {
    if (id && pictures.has(id)) yield { name: id, input: createReadStream(pictures.fileOf(id)) };
  }
}

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function recordedStep({ action, actions, thought, before, after, hints, afterOperator }: StepRecord): object {
  return { action, actions, thought: thought ?? undefined, before, after, ...hints?.before, afterOperator };
}
