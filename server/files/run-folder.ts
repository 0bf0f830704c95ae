import path from 'node:path';
import { z } from 'zod';
import { type Action, actionSchema, type Size, sizeSchema } from '../../stream/actions.ts';
import type { Hints } from '../../stream/screens/match/hints.ts';
import { messageOf } from '../problem.ts';
import { type Fault, type Path, problemOf } from './faults.ts';
import { readJsonFile } from './json-file.ts';
import { beside } from './read.ts';
import { readControls } from './ui-dump-file.ts';

const picture = z.string().nullish();

/** What a recorded step says of itself, apart from its screens. */
export const decisionShape = {
  action: actionSchema,
  actions: z.array(actionSchema).min(1).optional(),
  thought: z.string().nullish(),
  afterOperator: z.boolean().nullish(),
};

const share = z.number().min(0).max(1, 'write a share of the screen, from 0 to 1');

export const movingSchema = z.array(z.tuple([share, share, share, share])).max(100);

const runSchema = z.object({
  version: z.literal(1, 'this Stepwatch reads version 1; write "version": 1'),
  instruction: z.string().nullish(),
  screen: sizeSchema.nullish(),
  agent: z.string().nullish(),
  task: z.string().nullish(),
  success: z.boolean().nullish(),
  reference: picture,
  steps: z.array(
    z.object({
      ...decisionShape,
      before: picture,
      after: picture,
      activity: z.string().nullish(),
      uiDump: z.string().nullish(),
      controls: z.array(z.string()).nullish(),
      moving: movingSchema.nullish(),
    }),
  ),
});

export interface RecordedStep {
  action: Action;
  actions?: Action[];
  thought?: string | null;
  /** Paths that can be opened. */
  before: string | null;
  after: string | null;
  /** What the phone said about the screen before the step. */
  hints?: Hints;
  afterOperator?: boolean | null;
}

export interface RecordedRun {
  name: string;
  instruction: string | null;
  screen: Size | null;
  agent: string | null;
  /** Attempts at one task share it. */
  task: string | null;
  /** How it really ended, where that is known. */
  success: boolean | null;
  /** The path of a picture of the right end. */
  reference: string | null;
  steps: RecordedStep[];
}

/** Takes the folder or its `run.json`. Pictures are not opened yet: a broken one spoils only its own step. */
export async function loadRunFolder(folder: string): Promise<RecordedRun> {
  const file = path.basename(folder) === 'run.json' ? folder : path.join(folder, 'run.json');
  const { value: run, placeOf } = await readJsonFile(file, runSchema);

  const faults: Fault[] = [];
  const inside = (written: string | null | undefined, place: Path): string | null => {
    const resolved = written ? beside(file, written) : null;
    if (written && !resolved)
      faults.push({ path: place, message: `"${written}" leaves the run's folder; copy it there` });
    return resolved;
  };
  const resolve = (at: number, side: 'before' | 'after' | 'uiDump'): string | null =>
    inside(run.steps[at]?.[side], ['steps', at, side]);
  const reference = inside(run.reference, ['reference']);
  const listed: RecordedStep[] = [];
  for (const [at, { activity, uiDump: _written, controls: inline, moving, ...step }] of run.steps.entries()) {
    const dump = resolve(at, 'uiDump');
    const controls =
      inline ??
      (await (dump ? readControls(dump) : undefined)?.catch(
        (error: unknown) => void faults.push({ path: ['steps', at, 'uiDump'], message: messageOf(error) }),
      ));
    const hints =
      activity || controls || moving
        ? { activity: activity ?? undefined, controls, moving: moving ?? undefined }
        : undefined;
    listed.push({ ...step, before: resolve(at, 'before'), after: resolve(at, 'after'), hints });
  }
  if (faults.length > 0) throw problemOf(faults, placeOf);

  // One screenshot usually serves as a step's `after` and the next one's `before`, and logs give either.
  const steps = listed.map((step, at) => ({
    ...step,
    before: step.before ?? (step.afterOperator ? null : listed[at - 1]?.after) ?? null,
    after: step.after ?? (listed[at + 1]?.afterOperator ? null : listed[at + 1]?.before) ?? null,
  }));
  const name = path.basename(path.dirname(path.resolve(file)));
  const { instruction = null, screen = null, agent = null, task = null, success = null } = run;
  return { name, instruction, screen, agent, task, success, reference, steps };
}
