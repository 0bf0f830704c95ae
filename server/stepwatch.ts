/** Starts the whole of Stepwatch: the monitor, its API and console, and what it tells other systems. */
import { getRequestListener } from '@hono/node-server';
import pino, { type Logger } from 'pino';
import type { Settings } from '../config/settings.ts';
import { Door } from './access/door.ts';
import { startWebhooks } from './alerts/webhooks.ts';
import { createApp } from './api/app.ts';
import { type CallingCard, leaveCard, removeCard, storedToken } from './api/calling-card.ts';
import { openSite } from './api/site.ts';
import { createSockets } from './api/sockets.ts';
import { Monitor } from './monitor/monitor.ts';
import { Metrics } from './telemetry/prometheus.ts';

export interface Stepwatch extends CallingCard {
  monitor: Monitor;
  /** What is wrong with the graphs that were left out. */
  graphFaults: string[];
  close(): Promise<void>;
}

export async function startStepwatch(settings: Settings): Promise<Stepwatch> {
  const log: Logger = pino({ level: settings.logLevel, base: null }, process.stderr);
  const { url: tracesUrl } = settings.traces;
  // OpenTelemetry takes long to load, and most benches do without it.
  const traces = tracesUrl && (await import('./telemetry/traces.ts'));
  const monitor = await Monitor.start(settings, log);
  const parts: { close(): unknown }[] = [monitor];
  const close = async (): Promise<void> => {
    await removeCard(settings.data);
    for (const part of parts.splice(0).reverse()) await part.close();
  };
  try {
    const graphFaults = await monitor.graphs.scan();
    const token = settings.token ?? (await storedToken(settings.data));
    const door = new Door(settings, token);
    const site = await openSite(settings);
    const { url, publicUrl, servers } = site;

    const webhooks = startWebhooks(monitor, publicUrl ?? url);
    const metrics = new Metrics(monitor, webhooks);
    parts.push(
      ...webhooks,
      metrics,
      ...(traces ? [traces.exportTraces(monitor, tracesUrl, publicUrl ?? url)] : []),
      site,
    );

    const answer = getRequestListener(createApp({ monitor, door, webhooks, metrics }).fetch, {
      overrideGlobalObjects: false,
    });
    const serveSockets = createSockets(monitor, door);
    for (const server of servers) serveSockets(server.on('request', answer));

    const card = { url, publicUrl, token };
    await leaveCard(settings.data, card);
    return { ...card, monitor, graphFaults, close };
  } catch (error) {
    await close();
    throw error;
  }
}
