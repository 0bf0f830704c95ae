import type { Socket } from 'node:net';
import { WebSocket } from 'ws';
import type { Member } from '../member.ts';
import { headersFor } from '../tunnel/http-client.ts';
import { openTunnel } from '../tunnel/tunnel.ts';

/** The viewer's receipts go on to the node, so the node sends only while and as fast as somebody watches. */
export async function relayVideo(
  viewer: WebSocket,
  member: Member,
  { serial, node }: { serial: string; node: string },
): Promise<void> {
  const tunnel = await openTunnel(member.bus, node, 'http').catch(() => null);
  if (!tunnel || viewer.readyState !== WebSocket.OPEN) {
    tunnel?.destroy();
    return viewer.terminate();
  }
  const source = new WebSocket(`ws://localhost/ws?${new URLSearchParams({ video: serial })}`, {
    headers: headersFor(tunnel, { name: member.name, role: 'viewer' }),
    createConnection: () => tunnel as unknown as Socket,
    perMessageDeflate: false,
  });
  source
    .on('message', (frame) => viewer.send(frame))
    .on('error', () => {})
    .on('close', () => viewer.terminate());
  viewer
    .on('message', () => source.readyState === WebSocket.OPEN && source.send(''))
    .on('close', () => tunnel.destroy());
}
