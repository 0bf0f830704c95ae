/** Folds a run's events into its report. The server, the console and `analyze` all use this. */

import { emptyTally, type Metrics, metricsOf, type Tally } from './assess/metrics.ts';
import type {
  Alarm,
  Event,
  Gap,
  OperatorAction,
  Outcome,
  RunVideo,
  StepEvent,
  StepRecord,
  TaskRef,
} from './events.ts';
import type { Loop } from './loops/watch.ts';
import { enterLoop, retractLoops, reviewLoops, stepsIn } from './report-loops.ts';
import type { EndStatus } from './signals.ts';

export interface AlarmRecord extends Alarm {
  raisedAt: number;
  clearedAt: number | null;
  acknowledgedAt: number | null;
}

export interface CountedStep extends StepRecord {
  /** As they stood after it. */
  counts: Tally;
}

export interface RunReport {
  id: string;
  serial: string | null;
  status: 'running' | EndStatus;
  /** What ended it. */
  cause: string | null;
  instruction: string | null;
  agent: string | null;
  task: TaskRef | null;
  startedAt: number;
  endedAt: number | null;
  /** The newest screenshot. */
  picture: string | null;
  video: RunVideo | null;
  /** Its recording is spared when old ones are deleted. */
  pinned: boolean;
  steps: CountedStep[];
  operatorActions: (OperatorAction & { at: number })[];
  loops: Loop[];
  /** Those that an operator has marked "not a loop". They count for nothing. */
  dismissedLoops: Loop[];
  /** The steps that were so marked. It outlasts the loops, which a new task has found afresh. */
  dismissals: { from: number; to: number }[];
  alarms: AlarmRecord[];
  gaps: (Gap & { at: number })[];
  outcome: Outcome | null;
  counts: Tally;
  metrics: Metrics;
  /** The last event that is in this report. */
  seq: number;
}

/** The best source of an outcome comes first. */
const SOURCES: Outcome['source'][] = ['harness', 'goal'];

export function emptyReport(id: string, serial: string | null): RunReport {
  return {
    id,
    serial,
    status: 'running',
    cause: null,
    instruction: null,
    agent: null,
    task: null,
    startedAt: 0,
    endedAt: null,
    picture: null,
    video: null,
    pinned: false,
    steps: [],
    operatorActions: [],
    loops: [],
    dismissedLoops: [],
    dismissals: [],
    alarms: [],
    gaps: [],
    outcome: null,
    counts: emptyTally,
    metrics: metricsOf(emptyTally, null),
    seq: 0,
  };
}

/** Changes the report in place, so that a long run is not copied for each event. */
export function applyEvent(report: RunReport, event: Event & { at: number; seq?: number }): void {
  report.seq = event.seq ?? report.seq;
  switch (event.type) {
    case 'run_started':
      Object.assign(report, { instruction: event.instruction, agent: event.agent, startedAt: event.at });
      break;
    case 'task':
      if (!report.instruction || report.instruction === report.task?.instruction) {
        report.instruction = event.task.instruction || null;
      }
      report.task = event.task;
      break;
    case 'screen':
      report.picture = event.picture;
      break;
    case 'step':
      applyStep(report, event);
      break;
    case 'alarm':
      report.alarms.push({ ...event.alarm, raisedAt: event.at, clearedAt: null, acknowledgedAt: null });
      break;
    case 'alarm_cleared':
    case 'alarm_acknowledged': {
      const alarm = report.alarms.findLast(({ id }) => id === event.id);
      if (alarm) alarm[event.type === 'alarm_cleared' ? 'clearedAt' : 'acknowledgedAt'] ??= event.at;
      break;
    }
    case 'loop_reviewed':
      reviewLoops(report, event);
      break;
    case 'operator':
      report.operatorActions.push({ at: event.at, action: event.action, size: event.size });
      break;
    case 'video':
      report.video = event.video;
      break;
    case 'pinned':
      report.pinned = event.pinned;
      break;
    case 'gap':
      report.gaps.push({ at: event.at, cause: event.cause, videoLostAt: event.videoLostAt });
      break;
    case 'outcome':
      if (!report.outcome || SOURCES.indexOf(event.source) <= SOURCES.indexOf(report.outcome.source)) {
        report.outcome = { success: event.success, source: event.source };
      }
      break;
    case 'run_ended':
      Object.assign(report, { status: event.status, cause: event.cause, endedAt: event.at });
      break;
    default:
      return;
  }
  report.metrics = metricsOf(
    report.counts,
    report.status === 'running' ? null : (report.outcome?.success ?? null),
  );
}

function applyStep(report: RunReport, { step, loop, tally }: StepEvent): void {
  retractLoops(report, step.index);
  report.steps[step.index] = { ...step, counts: tally };
  report.picture = step.after ?? report.picture ?? step.before;
  if (loop) enterLoop(report, loop);
  report.counts = { ...tally, loopSteps: tally.loopSteps - stepsIn(report.dismissedLoops) };
}
