/** Alarms are conditions: one is raised when its condition begins, and cleared when it ends. */
import type { Settings } from '../config/settings.ts';
import type { Assessed } from './assess/assess.ts';
import type { AlarmEvent, AlarmKind, StepEvent } from './events.ts';
import type { Reduced } from './stage.ts';

type Limits = Settings['alarms'];

interface Condition {
  kind: AlarmKind;
  /** Tells one occurrence from the next. */
  key: string;
  message: string;
}

export interface Vigil {
  limits: Limits;
  newest: StepEvent | null;
  activeAt: number | null;
  online: boolean;
  held: boolean;
  missedGoal: boolean;
  /** Alarm ids by condition key. */
  standing: ReadonlyMap<string, string>;
}

export function startVigil(limits: Limits): Vigil {
  return {
    limits,
    newest: null,
    activeAt: null,
    online: true,
    held: false,
    missedGoal: false,
    standing: new Map(),
  };
}

export type Watched = Assessed | (AlarmEvent & { at: number });

export function raiseAlarms(before: Vigil, input: Assessed): Reduced<Vigil, Watched> {
  const vigil = note(before, input);
  // History that is being labelled again has had its alarms.
  if (input.type === 'step' && input.replayed) return [vigil, [input]];

  const { at } = input;
  const step = vigil.newest?.step.index ?? null;
  const standing = new Map<string, string>();
  const raised: Watched[] = [];
  for (const { kind, key, message } of conditionsOf(vigil, input)) {
    const id = vigil.standing.get(key) ?? `${key}-${step ?? 0}-${at}`;
    standing.set(key, id);
    if (!vigil.standing.has(key)) raised.push({ type: 'alarm', alarm: { id, kind, step, message }, at });
  }
  const cleared = [...vigil.standing]
    .filter(([key]) => !standing.has(key))
    .map(([, id]): Watched => ({ type: 'alarm_cleared', id, at }));
  const changes = [...cleared, ...raised];
  return [{ ...vigil, standing }, input.type === 'step' ? [input, ...changes] : [...changes, input]];
}

function note(vigil: Vigil, input: Assessed): Vigil {
  switch (input.type) {
    case 'step':
      return { ...vigil, newest: input };
    case 'command':
    case 'observation':
    case 'reported':
      return { ...vigil, activeAt: input.at };
    case 'presence':
      return { ...vigil, online: input.online, activeAt: input.at };
    case 'hold':
      return { ...vigil, held: input.held, activeAt: input.at };
    case 'outcome':
      return { ...vigil, missedGoal: !input.success && !input.assisted };
    default:
      return { ...vigil, activeAt: vigil.activeAt ?? input.at };
  }
}

const LOOP_MESSAGES = {
  stuck: 'Stuck: nothing has changed',
  cycle: 'Going in circles',
  pileup: 'Heaping up the same effect',
};

function* conditionsOf(vigil: Vigil, input: Assessed): Generator<Condition> {
  const { limits, newest } = vigil;
  const named = (kind: AlarmKind, message: string): Condition => ({ kind, key: kind, message });

  if (newest?.loop) {
    const { from, kind } = newest.loop;
    yield { kind: 'loop', key: `loop${from}`, message: `${LOOP_MESSAGES[kind]} since step ${from}` };
  }
  const strayedAt = newest && !newest.step.recovery ? newest.step.evidence.strayedAt : null;
  if (newest && strayedAt !== null && newest.step.index - strayedAt + 1 >= limits.deviationSteps) {
    yield named('long_deviation', `Off the path since step ${strayedAt}`);
  }
  if (newest && newest.tally.decisions > limits.stepBudget) {
    yield named('step_budget', `Over the budget of ${limits.stepBudget} steps`);
  }
  if (input.type === 'finish' && input.status === 'completed' && vigil.missedGoal) {
    yield named('finish_outside_goal', 'Finished outside a goal state');
  }
  if (!vigil.online) yield named('device_lost', 'The phone is out of reach');

  // A lost phone or a closed gate explains the silence.
  const mayAct = vigil.online && !vigil.held && input.type !== 'finish';
  const silent = input.at - (vigil.activeAt ?? input.at) >= limits.idleSeconds * 1000;
  if (mayAct && silent) yield named('idle', `The agent has done nothing for ${limits.idleSeconds} s`);
}
