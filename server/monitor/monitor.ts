/** The monitor without its HTTP side: the store, the phones, the graphs and the proxy. */
import type { Logger } from 'pino';
import type { Subscription } from 'rxjs';
import { type Address, formatAddress, parseAddress, type Settings } from '../../config/settings.ts';
import type { Event } from '../../stream/events.ts';
import type { RunReport } from '../../stream/report.ts';
import { loopOver } from '../../stream/report-loops.ts';
import { SCRIPTED_JUDGE } from '../../stream/wording.ts';
import { Forwards } from '../adb/forwards.ts';
import { createProxy } from '../adb/proxy.ts';
import { Silences } from '../alerts/silences.ts';
import { now } from '../clock.ts';
import { Explorations } from '../explore/explorations.ts';
import type { Eyes } from '../eyes/eyes.ts';
import { EyesThread } from '../eyes/thread.ts';
import { GraphLibrary } from '../graphs/library.ts';
import { GraphWorkshop } from '../graphs/workshop.ts';
import { openPanel, type Panel } from '../judging/panel.ts';
import { JudgeQueue, type JudgeStatus } from '../judging/queue.ts';
import { isLoopback, type Listening, listen, reachableAt } from '../listen.ts';
import { Problem } from '../problem.ts';
import { openStore, type Store } from '../store/store.ts';
import { Suites } from '../suite/suites.ts';
import { findFfmpeg } from '../video/ffmpeg.ts';
import { keepRecordingsInBounds } from '../video/retention.ts';
import { relabel } from './analysis.ts';
import { Bench } from './bench.ts';
import type { Context } from './context.ts';
import type { LiveRun } from './live-run.ts';
import type { Phone } from './phone.ts';

export interface Status {
  /** Where agents on this machine find the proxy, as HOST:PORT. */
  proxy: string;
  adb: string;
  adbFault: string | null;
  /** Why nothing can be stored, as on a full disk. */
  storeFault: string | null;
  onLoop: Settings['onLoop'];
  /** How far the slowest run's analysis is behind its agent. */
  lagMs: number;
  /** Null if none is configured. */
  judge: JudgeStatus | null;
}

/** Where agents connect. */
interface Ports {
  proxy: Listening;
  forwards: Forwards;
}

export class Monitor {
  readonly store: Store;
  readonly bench: Bench;
  readonly graphs: GraphLibrary;
  readonly workshop: GraphWorkshop;
  readonly explorations: Explorations;
  readonly suites: Suites;
  readonly silences: Silences;
  readonly judges: JudgeQueue | null;
  readonly #context: Context;
  readonly #proxy: Listening;
  readonly #forwards: Forwards;
  readonly #retention: Subscription;
  /** Finished runs are labelled again one at a time, so that two requests cannot interleave their steps. */
  #relabelling: Promise<unknown> = Promise.resolve();

  private constructor(context: Context, bench: Bench, { proxy, forwards }: Ports, panel: Panel | null) {
    this.store = context.store;
    this.bench = bench;
    this.graphs = new GraphLibrary(context.store, context.eyes, context.settings.graphs);
    this.workshop = new GraphWorkshop(context.store, context.eyes, this.graphs);
    // The demo's judge answers nothing but its script.
    const models = panel && panel.models.settings.model !== SCRIPTED_JUDGE ? panel.models : null;
    this.explorations = new Explorations({
      context,
      bench,
      library: this.graphs,
      workshop: this.workshop,
      models,
    });
    this.suites = new Suites(context.store, bench);
    this.silences = new Silences(context.store.events);
    this.#context = context;
    this.#proxy = proxy;
    this.#forwards = forwards;
    this.judges = panel && new JudgeQueue(context, panel, (id) => this.report(id));
    this.#retention = keepRecordingsInBounds(context, (id) => this.report(id));
  }

  static async start(settings: Settings, log: Logger): Promise<Monitor> {
    const adb = adbAddress(settings);
    const panel = await openPanel(settings);
    const context = {
      settings,
      log,
      store: openStore(settings.data, log, settings.hideTypedText),
      eyes: new EyesThread(settings.data, log),
      ffmpeg: findFfmpeg(settings.ffmpeg),
    };
    let monitor: Monitor | undefined;
    try {
      const bench = new Bench(context, adb);
      const address = { host: settings.proxyHost, port: settings.proxyPort };
      const forwards = new Forwards(adb, address.host, (serial) => bench.checkpoint(serial), log);
      const proxy = await listen(createProxy({ adb, phones: bench, forwards }, log), address, '--proxy-port');
      monitor = new Monitor(context, bench, { proxy, forwards }, panel);
      await monitor.explorations.load();
      await bench.watch();
      return monitor;
    } catch (error) {
      await (monitor ?? context.store).close();
      throw error;
    }
  }

  get proxy(): Address {
    return reachableAt(this.#proxy.address);
  }

  get eyes(): Eyes {
    return this.#context.eyes;
  }

  get settings(): Settings {
    return this.#context.settings;
  }

  get log(): Logger {
    return this.#context.log;
  }

  get ffmpeg(): string | null {
    return this.#context.ffmpeg;
  }

  get status(): Status {
    const { adb, onLoop } = this.#context.settings;
    const lagMs = Math.max(0, ...this.bench.phones.map(({ runs }) => runs.current?.lagMs ?? 0));
    return {
      proxy: formatAddress(this.proxy),
      adb,
      adbFault: this.bench.adbFault,
      storeFault: this.store.events.fault,
      onLoop,
      lagMs,
      judge: this.judges?.status ?? null,
    };
  }

  /** Whether each part that Stepwatch cannot do without is working. */
  get health(): Record<'adb' | 'store', boolean> {
    return { adb: !this.bench.adbFault, store: !this.store.events.fault };
  }

  report(id: string): RunReport {
    const newest = this.bench.phones.find(({ runs }) => runs.newest?.report.id === id)?.runs.newest;
    const report = newest?.report ?? this.store.runs.report(id);
    if (!report) throw new Problem('not_found', `There is no run "${id}"`);
    return report;
  }

  /** Null if the run is over. */
  live(id: string): { phone: Phone; run: LiveRun } | null {
    const phone = this.bench.phones.find(({ runs }) => runs.current?.report.id === id);
    return phone?.runs.current ? { phone, run: phone.runs.current } : null;
  }

  /** The report, once a run that is on its way to its end has got there. */
  async settledReport(id: string): Promise<RunReport> {
    const { serial } = this.report(id);
    await this.bench.phones.find((phone) => phone.serial === serial)?.runs.ended;
    return this.report(id);
  }

  async attachTask(id: string, graph: string, task: string | undefined): Promise<void> {
    const assignment = await this.graphs.assign(graph, task);
    const { task: had } = this.report(id);
    if (had?.graph === assignment.ref.graph && had.id === assignment.ref.id) return;
    const live = this.live(id);
    if (live) return live.run.analysis.assign(assignment);
    const relabelled = this.#relabelling.then(async () =>
      relabel(this.#context, await this.settledReport(id), assignment),
    );
    this.#relabelling = relabelled.catch(() => null);
    await relabelled;
  }

  /** Labels the runs of a graph's earlier versions against its newest. Those whose task is gone are skipped. */
  async relabelAll(key: string): Promise<{ relabelled: string[]; skipped: string[] }> {
    const { id, name, graph } = this.graphs.get(this.graphs.get(key).name);
    const done = { relabelled: [] as string[], skipped: [] as string[] };
    for (const run of this.store.runs.labelledBy(name).filter(({ task }) => task?.graph !== id)) {
      const task = graph.tasks.find((each) => each.id === run.task?.id);
      if (task) await this.attachTask(run.id, id, task.id);
      done[task ? 'relabelled' : 'skipped'].push(run.id);
    }
    return done;
  }

  acknowledge(id: string, alarmId: string, by: string): void {
    const report = this.report(id);
    const alarm = report.alarms.find((each) => each.id === alarmId);
    if (!alarm) throw new Problem('not_found', `Run ${id} has no alarm "${alarmId}"`);
    if (!alarm.acknowledgedAt)
      this.store.runs.record(report, { type: 'alarm_acknowledged', id: alarmId, by }, now());
  }

  /** An operator's word that the loop over this step is none, or that it is one after all. */
  reviewLoop(id: string, step: number, dismissed: boolean): void {
    const report = this.report(id);
    const loop = loopOver(report, step);
    if (!loop) throw new Problem('not_found', `Step ${step} of run ${id} is in no loop`);
    if (report.dismissedLoops.includes(loop) === dismissed) return;

    const record = (event: Event): void => this.store.runs.record(report, event, now());
    record({ type: 'loop_reviewed', from: loop.from, to: loop.to, dismissed });
    for (const { id, kind, step, clearedAt } of dismissed ? report.alarms : []) {
      const isOfLoop = kind === 'loop' && step !== null && step >= loop.from && step <= loop.to;
      if (isOfLoop && clearedAt === null) record({ type: 'alarm_cleared', id });
    }
  }

  async close(): Promise<void> {
    this.#retention.unsubscribe();
    this.suites.close();
    await Promise.all([this.#proxy.close(), this.#forwards.close()]);
    await this.explorations.close();
    await Promise.all([this.bench.close(), this.#relabelling]);
    this.judges?.close();
    await this.#context.eyes.close();
    this.store.close();
  }
}

function adbAddress({ adb, proxyHost, proxyPort }: Settings): Address {
  const address = parseAddress(adb);
  if (!address) throw new Problem('usage', `"${adb}" is no address`, 'Give --adb as HOST:PORT');
  const plain = (host: string): string => (host === 'localhost' ? '127.0.0.1' : host);
  const proxy = reachableAt({ host: proxyHost, port: proxyPort });
  const listensEverywhere = proxy.host !== proxyHost && isLoopback(address.host);
  if (address.port === proxyPort && (listensEverywhere || plain(proxy.host) === plain(address.host))) {
    const cause = `The proxy and the adb server cannot both be at ${formatAddress(address)}`;
    throw new Problem('usage', cause, 'Change --proxy-port or --adb');
  }
  return address;
}
