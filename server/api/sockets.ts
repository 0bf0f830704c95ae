/** `GET /ws`: events, or one phone's video. */
import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Monitor } from '../monitor/monitor.ts';
import { isAllowed } from './access.ts';
import { followEvents } from './live-feed.ts';
import { followVideo } from './video-feed.ts';

/** A still screen sends nothing, so only this finds a viewer that has vanished. */
const KEEP_ALIVE_MS = 30_000;

export function serveSockets(server: Server, monitor: Monitor, token: string): void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1024 });
  server.on('upgrade', (request, socket, head) => {
    const refuse = (status: string): void =>
      void socket
        .on('error', () => {})
        .end(`HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`);
    const accept = (serve: (client: WebSocket) => void): void => {
      request.socket.setKeepAlive(true, KEEP_ALIVE_MS);
      sockets.handleUpgrade(request, socket, head, (client) =>
        serve(client.on('error', () => client.terminate())),
      );
    };
    const url = URL.parse(request.url ?? '', 'http://stepwatch');
    if (url?.pathname !== '/ws') return refuse('404 Not Found');
    if (!isAllowed(token, request.headers)) return refuse('401 Unauthorized');

    const serial = url.searchParams.get('video');
    if (serial !== null) {
      const phone = monitor.bench.phones.find((each) => each.serial === serial);
      return phone ? accept((client) => followVideo(client, phone.video)) : refuse('404 Not Found');
    }
    const since = url.searchParams.get('since') ?? String(monitor.store.events.lastSeq);
    if (!/^\d+$/.test(since)) return refuse('400 Bad Request');
    accept((client) => followEvents(client, monitor, Number(since)));
  });
}
