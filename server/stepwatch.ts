/** Starts the whole of Stepwatch: the monitor, its API and the console. */
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import pino, { type Logger } from 'pino';
import { formatAddress, type Settings } from '../config/settings.ts';
import { createApp } from './api/app.ts';
import { type CallingCard, leaveCard, removeCard, storedToken } from './api/calling-card.ts';
import { serveSockets } from './api/sockets.ts';
import { type Listening, listen, reachableAt } from './listen.ts';
import { Monitor } from './monitor/monitor.ts';

export interface Stepwatch extends CallingCard {
  monitor: Monitor;
  /** What is wrong with the graphs that were left out. */
  graphFaults: string[];
  close(): Promise<void>;
}

export async function startStepwatch(settings: Settings): Promise<Stepwatch> {
  const log: Logger = pino({ level: settings.logLevel, base: null }, process.stderr);
  const monitor = await Monitor.start(settings, log);
  let http: Listening | undefined;
  const close = async (): Promise<void> => {
    await removeCard(settings.data);
    await http?.close();
    await monitor.close();
  };
  try {
    const graphFaults = await monitor.graphs.scan();
    const token = settings.token ?? (await storedToken(settings.data));
    const server = createServer(
      getRequestListener(createApp(monitor, token, log).fetch, { overrideGlobalObjects: false }),
    );
    serveSockets(server, monitor, token);
    http = await listen(server, { host: settings.host, port: settings.port }, '--port');
    const card = { url: `http://${formatAddress(reachableAt(http.address))}`, token };
    await leaveCard(settings.data, card);
    return { ...card, monitor, graphFaults, close };
  } catch (error) {
    await close();
    throw error;
  }
}
