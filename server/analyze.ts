/** A recorded run, through the same pipeline as a live one. */
import { from, lastValueFrom, toArray } from 'rxjs';
import { type Finding, type PipelineSettings, watchRun } from '../stream/pipeline.ts';
import { applyEvent, emptyReport, type RunReport } from '../stream/report.ts';
import type { Signal } from '../stream/signals.ts';
import type { Eyes } from './eyes/eyes.ts';
import { type OpenGuide, openGuide } from './eyes/guide.ts';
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
  const findings = await findingsOf(run, openGuide(eyes, assignment), settings, () => at);
  const report = emptyReport(run.name, null);
  applyEvent(report, { type: 'run_started', instruction: run.instruction, agent: run.agent, at });
  if (assignment) applyEvent(report, { type: 'task', task: assignment.ref, at });
  for (const finding of findings) applyEvent(report, finding);
  applyEvent(report, { type: 'run_ended', status: 'completed', cause: 'The recording ends', at });
  return report;
}

/** Closes the guide. `timeOf` gives each step its time, and the end that of one step more. */
export async function findingsOf(
  run: Pick<RecordedRun, 'screen' | 'steps'>,
  guide: OpenGuide,
  settings: PipelineSettings,
  timeOf: (step: number) => number,
): Promise<Finding[]> {
  const findings = await lastValueFrom(
    from(signalsOf(run, timeOf)).pipe(watchRun(guide, settings), toArray()),
  );
  await guide.close();
  return findings;
}

function* signalsOf(
  { screen, steps }: Pick<RecordedRun, 'screen' | 'steps'>,
  timeOf: (step: number) => number,
): Generator<Signal> {
  if (screen) yield { type: 'display', size: screen, at: timeOf(0) };
  for (const [index, { action, actions, thought, hints, afterOperator, ...pictures }] of steps.entries()) {
    const at = timeOf(index);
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
  yield { type: 'finish', status: 'completed', at: timeOf(steps.length) };
}
