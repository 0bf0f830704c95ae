/** One phone: its state, its gate, and what an operator can do to it. */
import type { Service } from '../../stream/decode/service.ts';
import type { Device, Event } from '../../stream/events.ts';
import { explainState } from '../../stream/wording.ts';
import { type Caller, Gate, type Passage } from '../adb/gate.ts';
import type { Checkpoint } from '../adb/relay.ts';
import type { Remote } from '../adb/remote.ts';
import type { AgentDumps } from '../capture/agent-dumps.ts';
import type { AgentScreenshots } from '../capture/agent-screenshots.ts';
import { Problem } from '../problem.ts';
import type { PhoneMemory } from '../store/phone-store.ts';
import { chooseSources } from '../video/choose.ts';
import { LiveVideo } from '../video/live-video.ts';
import type { Context } from './context.ts';
import type { LiveRun, RunPlan } from './live-run.ts';
import type { Input } from './operator-input.ts';
import { type ResetStep, tidyUp } from './reset.ts';
import { type RunsHost, RunsOfPhone } from './runs-of-phone.ts';
import { TakeOver, type TakeOverHost } from './take-over.ts';
import { Traces } from './traces.ts';

type Closer = NonNullable<Device['closedBy']>;

const UNTOUCHED: PhoneMemory = {
  gate: 'open',
  closedBy: null,
  run: null,
  apps: [],
  keyboard: null,
  keyboardSwitched: false,
};

const STOP_CAUSES = { operator: 'Stopped by an operator', loop: 'Stopped at a loop' };

export class Phone implements Checkpoint, RunsHost, TakeOverHost {
  readonly serial: string;
  readonly remote: Remote;
  readonly gate: Gate;
  readonly runs: RunsOfPhone;
  readonly video: LiveVideo;
  readonly #takeOver = new TakeOver(this);
  readonly #context: Context;
  readonly #traces: Traces;
  #state = 'disconnected';
  #closedBy: Device['closedBy'];
  #run: string | null;
  #isResetting = false;
  /** An operator who presses Stop during a reset or a hand-back keeps the gate shut. */
  #stopCount = 0;
  #published = { memory: '', device: '' };

  constructor(context: Context, serial: string, remote: Remote, memory = UNTOUCHED) {
    const { gate, closedBy, run, ...left } = memory;
    this.serial = serial;
    this.remote = remote;
    this.gate = new Gate(gate, () => this.#publish());
    this.runs = new RunsOfPhone(context, this);
    this.video = new LiveVideo(
      () => chooseSources(remote, context.settings),
      () => this.#publish(),
    );
    this.#context = context;
    this.#traces = new Traces(remote, left, () => this.#publish());
    this.#closedBy = closedBy;
    this.#run = run;
  }

  get screenshots(): AgentScreenshots {
    return this.runs.screenshots;
  }

  get dumps(): AgentDumps {
    return this.runs.dumps;
  }

  get online(): boolean {
    return this.#state === 'device';
  }

  get device(): Device {
    const { state: gate, held } = this.gate;
    const { apps } = this.#traces.left;
    return {
      serial: this.serial,
      state: this.#state,
      gate,
      closedBy: this.#closedBy,
      held,
      run: this.#run,
      apps,
      video: this.video.status,
    };
  }

  setState(state: string): void {
    const wasOnline = this.online;
    this.#state = state;
    this.#publish();
    if (this.online === wasOnline) return;
    this.runs.current?.tell({ type: 'presence', online: this.online });
    if (this.online) {
      this.video.start();
      void this.#traces.sampleKeyboard();
    } else {
      this.video.stop();
    }
  }

  async admit(service: Service, caller: Caller): Promise<Passage | null> {
    if (service.access === 'action') await this.runs.awaitVerdict();
    return this.gate.admit(service, caller, (fate) => {
      this.runs.noteCommand(service, fate);
      if (fate === 'passed') this.#traces.noteCommand(service);
    });
  }

  startRun(plan: Omit<RunPlan, 'begunBy'>): Promise<LiveRun> {
    this.#requireOnline();
    if (this.gate.state === 'stopped')
      throw new Problem('conflict', `${this.serial} is stopped`, 'Reset or resume it');
    return this.runs.begin(plan);
  }

  pause(by: Closer = 'operator'): void {
    // Pausing would let observations through again.
    if (this.gate.state === 'stopped')
      throw new Problem('conflict', `${this.serial} is stopped`, 'Reset or resume it');
    this.#closedBy = by;
    this.gate.pause();
    this.runs.current?.tell({ type: 'hold', held: true });
  }

  operate(input: Input): Promise<Event> {
    this.#requireOnline();
    return this.#takeOver.act(input);
  }

  resume(skipHeld = false): Promise<void> {
    if (this.#isResetting)
      throw new Problem('conflict', `${this.serial} is being reset`, 'Its gate opens when that is done');
    const stopCount = this.#stopCount;
    return this.#takeOver.handBack(() => {
      if (stopCount !== this.#stopCount) return;
      if (skipHeld) this.gate.skipHeld();
      this.#open();
    });
  }

  /** Returns the actions that had to be cut off, and may still be running on the phone. */
  async stop(by: Closer = 'operator'): Promise<string[]> {
    this.#stopCount += 1;
    if (this.gate.state !== 'stopped') this.#closedBy = by;
    const cutOff = this.gate.stop();
    await this.runs.end({ status: 'stopped', cause: STOP_CAUSES[by], after: cutOff });
    return cutOff;
  }

  /** If the phone cannot be tidied up, it stays stopped. */
  async reset(clearData: string[] = []): Promise<{ cutOff: string[]; steps: ResetStep[] }> {
    if (this.#isResetting) throw new Problem('conflict', `${this.serial} is being reset already`);
    const stopping = this.stop();
    const stopCount = this.#stopCount;
    this.#isResetting = true;
    try {
      const cutOff = await stopping;
      this.#requireOnline();
      await this.#traces.sampleFocus();
      const steps = await tidyUp(this.remote, this.#traces.left, this.#context.settings.reset, clearData);
      this.#run = null;
      this.runs.forget();
      this.#traces.forget();
      if (stopCount === this.#stopCount) this.#open();
      return { cutOff, steps };
    } finally {
      this.#isResetting = false;
    }
  }

  focus(): Promise<string | null> {
    return this.#traces.sampleFocus();
  }

  onRunStarted(run: LiveRun): void {
    this.#run = run.report.id;
    this.#publish();
    if (this.gate.state === 'paused') run.tell({ type: 'hold', held: true });
    void this.#traces.sampleKeyboard();
  }

  onFinding(run: LiveRun, event: Event): void {
    if (run !== this.runs.current || this.gate.state === 'stopped') return;
    if (event.type !== 'alarm' || event.alarm.kind !== 'loop') return;
    if (run.onLoop === 'pause') this.pause('loop');
    if (run.onLoop === 'stop') void this.stop('loop');
  }

  record(event: Event): void {
    this.#guarded(() =>
      this.#context.store.events.append(event, { at: Date.now(), serial: this.serial, run: null }),
    );
  }

  #open(): void {
    this.#closedBy = null;
    this.runs.current?.touch();
    this.runs.current?.tell({ type: 'hold', held: false });
    this.gate.open();
  }

  #requireOnline(): void {
    if (this.online) return;
    throw new Problem('unavailable', `${this.serial} is ${this.#state}`, explainState(this.#state));
  }

  #publish(): void {
    const { device } = this;
    const memory: PhoneMemory = {
      gate: device.gate,
      closedBy: device.closedBy,
      run: device.run,
      ...this.#traces.left,
    };
    const before = this.#published;
    this.#published = { memory: JSON.stringify(memory), device: JSON.stringify(device) };
    if (this.#published.memory !== before.memory)
      this.#guarded(() => this.#context.store.phones.save(this.serial, memory));
    if (this.#published.device !== before.device) this.record({ type: 'device', device });
  }

  /** A full disk must not keep a gate from closing, nor break an agent's connection. */
  #guarded(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.#context.log.error(error, `The state of ${this.serial} could not be stored`);
    }
  }
}
