import type { RunReport } from './report.ts';
import { classOf, type StepClass } from './wording.ts';

const RECENT_STEPS = 30;

/** A run in a list. */
export interface RunSummary
  extends Omit<
    RunReport,
    'steps' | 'operatorActions' | 'loops' | 'dismissedLoops' | 'dismissals' | 'alarms' | 'gaps'
  > {
  stepCount: number;
  loopCount: number;
  alarmCount: number;
  recent: StepClass[];
}

export function summarise(report: RunReport): RunSummary {
  const {
    steps,
    loops,
    alarms,
    dismissedLoops: _loops,
    dismissals: _marks,
    gaps: _gaps,
    operatorActions: _actions,
    ...rest
  } = report;
  return {
    ...rest,
    stepCount: steps.length,
    loopCount: loops.length,
    alarmCount: alarms.length,
    recent: steps.slice(-RECENT_STEPS).filter(Boolean).map(classOf),
  };
}
