/** A recorded run, through the same pipeline as a live one. */
import { from, lastValueFrom, toArray } from 'rxjs';
import { type PipelineSettings, watchRun } from '../stream/pipeline.ts';
import { applyEvent, emptyReport, type RunReport } from '../stream/report.ts';
import type { Signal } from '../stream/signals.ts';
import type { Eyes } from './eyes/eyes.ts';
import { openGuide } from './eyes/guide.ts';
import type { RecordedRun } from './files/run-folder.ts';
import type { StoredAssignment } from './graphs/library.ts';

/** A run folder has no times. */
const at = 0;

export async function analyze(
  run: RecordedRun,
  assignment: StoredAssignment | null,
  settings: PipelineSettings,
  eyes: Eyes,
): Promise<RunReport> {
  const guide = openGuide(eyes, assignment);
  const findings = await lastValueFrom(from(signalsOf(run)).pipe(watchRun(guide, settings), toArray()));
  await guide.close();

  const report = emptyReport(run.name, null);
  applyEvent(report, { type: 'run_started', instruction: run.instruction, agent: run.agent, at });
  if (assignment) applyEvent(report, { type: 'task', task: assignment.ref, at });
  for (const finding of findings) applyEvent(report, finding);
  applyEvent(report, { type: 'run_ended', status: 'completed', cause: 'The recording ends', at });
  return report;
}

function* signalsOf({ screen, steps }: RecordedRun): Generator<Signal> {
  if (screen) yield { type: 'display', size: screen, at };
  for (const [index, { action, actions, thought, hints, afterOperator, ...pictures }] of steps.entries()) {
    const next = steps[index + 1];
    const before = { picture: pictures.before, hints };
    const after = {
      picture: pictures.after,
      hints: next?.before === pictures.after ? next?.hints : undefined,
    };
    if (afterOperator) yield { type: 'operator', at };
    if (thought) yield { type: 'thought', text: thought, at };
    yield { type: 'reported', action, actions, before, after, at };
  }
  yield { type: 'finish', status: 'completed', at };
}
