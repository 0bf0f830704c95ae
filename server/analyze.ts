/** A recorded run, through the same pipeline as a live one. */
import { from, lastValueFrom, toArray } from 'rxjs';
import { type PipelineSettings, watchRun } from '../stream/pipeline.ts';
import { applyEvent, emptyReport, type RunReport } from '../stream/report.ts';
import type { Signal } from '../stream/signals.ts';
import { readPictureFile } from './capture/decode.ts';
import { createGuide } from './capture/recognise.ts';
import type { RecordedRun } from './files/run-folder.ts';
import type { StoredAssignment } from './graphs/library.ts';

/** A run folder has no times. */
const at = 0;

export async function analyze(
  run: RecordedRun,
  assignment: StoredAssignment | null,
  settings: PipelineSettings,
): Promise<RunReport> {
  const guide = createGuide(readPictureFile, assignment);
  const findings = await lastValueFrom(from(signalsOf(run)).pipe(watchRun(guide, settings), toArray()));

  const report = emptyReport(run.name, null);
  applyEvent(report, { type: 'run_started', instruction: run.instruction, agent: null, at });
  if (assignment) applyEvent(report, { type: 'task', task: assignment.ref, at });
  for (const finding of findings) applyEvent(report, finding);
  applyEvent(report, { type: 'run_ended', status: 'completed', cause: 'The recording ends', at });
  return report;
}

function* signalsOf({ screen, steps }: RecordedRun): Generator<Signal> {
  if (screen) yield { type: 'display', size: screen, at };
  for (const { action, actions, thought, before, after } of steps) {
    if (thought) yield { type: 'thought', text: thought, at };
    yield { type: 'reported', action, actions, before: { picture: before }, after: { picture: after }, at };
  }
  yield { type: 'finish', status: 'completed', at };
}
