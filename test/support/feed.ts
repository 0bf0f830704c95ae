import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';

export function openFeed({ url, token }, query = '', headers = { Authorization: `Bearer ${token}` }) {
  const socket = new WebSocket(`${url}/ws${query}`, { headers });
  const events = [];
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    if (message.type !== 'status') events.push(message);
  });
  onTestFinished(() => socket.on('error', () => {}).terminate());
  return { socket, events, opened: once(socket, 'open') };
}
