/** `GET /ws?since=SEQ`: every event after that one, in order, and the monitor's status every few seconds. */
import type { Server } from 'node:http';
import { promisify } from 'node:util';
import { interval } from 'rxjs';
import { type WebSocket, WebSocketServer } from 'ws';
import type { LoggedEvent } from '../../stream/events.ts';
import type { Monitor, Status } from '../monitor/monitor.ts';
import { isAllowed } from './access.ts';

/** The first message, and the heartbeat. */
export interface StatusMessage extends Status {
  type: 'status';
  at: number;
  lastSeq: number;
}

export type FeedMessage = LoggedEvent | StatusMessage;

const HEARTBEAT_MS = 2000;
const PAGE_EVENTS = 200;

export function serveLiveFeed(server: Server, monitor: Monitor, token: string): void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1024 });
  server.on('upgrade', (request, socket, head) => {
    const refuse = (status: string): void => {
      socket
        .on('error', () => {})
        .end(`HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`);
    };
    const url = URL.parse(request.url ?? '', 'http://stepwatch');
    const since = url?.searchParams.get('since') ?? String(monitor.store.events.lastSeq);
    if (url?.pathname !== '/ws') refuse('404 Not Found');
    else if (!isAllowed(token, request.headers)) refuse('401 Unauthorized');
    else if (!/^\d+$/.test(since)) refuse('400 Bad Request');
    else sockets.handleUpgrade(request, socket, head, (client) => follow(client, monitor, Number(since)));
  });
}

/** Events are read from the store at the client's own pace, so a slow client has no queue and loses nothing. */
function follow(client: WebSocket, monitor: Monitor, since: number): void {
  const { events } = monitor.store;
  const send = promisify((message: FeedMessage, sent: (error?: Error) => void) =>
    client.send(JSON.stringify(message), sent),
  );
  let after = Math.min(since, events.lastSeq);
  let sending = false;

  async function catchUp(withStatus: boolean): Promise<void> {
    if (sending) return;
    sending = true;
    try {
      if (withStatus)
        await send({ type: 'status', ...monitor.status, at: Date.now(), lastSeq: events.lastSeq });
      while (after < events.lastSeq) {
        const page = events.read({ after, limit: PAGE_EVENTS });
        await Promise.all(page.map((event) => send(event)));
        after = page.at(-1)?.seq ?? after;
      }
    } catch {
      client.terminate();
    }
    sending = false;
  }

  const scope = events.event$.subscribe(() => void catchUp(false));
  scope.add(interval(HEARTBEAT_MS).subscribe(() => void catchUp(true)));
  client.on('error', () => client.terminate()).on('close', () => scope.unsubscribe());
  void catchUp(true);
}
