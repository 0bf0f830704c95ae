/** The one position that all parts of the run view show. It is kept in the address as `step`. */
import type { StepRecord } from '../../stream/events.ts';
import type { RunReport } from '../../stream/report.ts';
import { route } from '../shell/route.svelte.ts';

export const SPEEDS = [0.5, 1, 2, 4, 8];

/** At 1×, a step lasts as long as it did, within these bounds. */
const STEP_MS = { shortest: 500, longest: 4000 };

export class Playhead {
  playing = $state(false);
  speed = $state(1);
  /** The step under the pointer, which is shown for as long as it is there. */
  hovered = $state<number | null>(null);
  readonly #run: RunReport;

  /** A run that is over opens on its first problem. */
  constructor(run: RunReport) {
    this.#run = run;
    if (run.status !== 'running' && this.following) route.set({ step: this.#problems[0] ?? 0 });
  }

  get following(): boolean {
    return !/^\d+$/.test(route.param('step') ?? '');
  }

  get last(): number {
    return this.#run.steps.length - 1;
  }

  get index(): number {
    return this.following ? this.last : Math.min(Number(route.param('step')), this.last);
  }

  get shown(): StepRecord | undefined {
    return this.#run.steps[this.hovered ?? this.index];
  }

  /** The steps that were dragged over, inclusive. */
  get range(): [number, number] | null {
    const [, from, to] = /^(\d+)-(\d+)$/.exec(route.param('range') ?? '') ?? [];
    return from && to ? [Number(from), Number(to)] : null;
  }

  /** Where each loop begins, and each stretch of deviations outside a loop. */
  get #problems(): number[] {
    const { steps, loops } = this.#run;
    const deviates = (step: StepRecord | undefined): boolean => step?.label === 'deviation' && !step.loop;
    return steps
      .filter(
        (step) =>
          (deviates(step) && !deviates(steps[step.index - 1])) ||
          loops.some(({ from }) => from === step.index),
      )
      .map(({ index }) => index);
  }

  get nextProblem(): number | undefined {
    return this.#problems.find((index) => index > this.index);
  }

  get previousProblem(): number | undefined {
    return this.#problems.findLast((index) => index < this.index);
  }

  seek(index: number | undefined): void {
    if (index === undefined || this.last < 0) return;
    this.playing = false;
    this.hovered = null;
    route.set({ step: Math.max(0, Math.min(index, this.last)) });
  }

  follow(): void {
    this.playing = false;
    route.set({ step: null, range: null });
  }

  togglePlay(): void {
    const playing = !this.playing && this.last > 0;
    if (playing) this.seek(this.index >= this.last ? 0 : this.index);
    this.playing = playing;
  }

  /** For an effect: while playing, moves on when the current step has had its time. */
  play(): (() => void) | undefined {
    if (!this.playing) return undefined;
    const { index } = this;
    const [current, next] = [this.#run.steps[index], this.#run.steps[index + 1]];
    if (!current || !next) {
      this.playing = false;
      if (this.#run.status === 'running') this.follow();
      return undefined;
    }
    const tookMs = Math.max(STEP_MS.shortest, Math.min(next.startedAt - current.startedAt, STEP_MS.longest));
    const timer = setTimeout(() => route.set({ step: index + 1 }), tookMs / this.speed);
    return () => clearTimeout(timer);
  }
}
