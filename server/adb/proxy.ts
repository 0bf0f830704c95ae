/** Looks like an adb server to agents, and passes their requests to the real one. */
import { createServer, type Server } from 'node:net';
import type { Logger } from 'pino';
import { type Address, formatAddress } from '../../config/settings.ts';
import { isHostRequest, isKill, type TransportSwitch, transportSwitch } from './host-requests.ts';
import { type Checkpoint, type Link, relayOutput, relayService } from './relay.ts';
import { failure, message, OKAY, SOCKET_OPTIONS, Wire } from './wire.ts';

export interface Phones {
  /** Those that are online. */
  serials(): string[];
  checkpoint(serial: string): Checkpoint;
}

export function createProxy(adb: Address, phones: Phones, log: Logger): Server {
  return createServer(SOCKET_OPTIONS, (socket) => {
    const client = new Wire(socket);
    serve(client, adb, phones)
      .catch((error: unknown) => log.error(error, 'An adb connection failed'))
      .finally(() => client.close());
  });
}

async function serve(client: Wire, adb: Address, phones: Phones): Promise<void> {
  let server: Wire | null = null;
  let serial: string | null = null;
  try {
    for (let request = await client.readMessage(); request; request = await client.readMessage()) {
      const text = request.toString();
      // Agents restart the server when a command fails, which would drop every phone on the bench.
      if (isKill(text)) return void (await client.write(OKAY));

      server ??= await Wire.connect(adb).catch(() => null);
      if (!server) {
        return void (await client.write(
          failure(`Stepwatch cannot reach the adb server at ${formatAddress(adb)}`),
        ));
      }
      const link = { client, server };
      const target = transportSwitch(text);
      if (!target) {
        if (serial === null || isHostRequest(text)) return await relayHostRequest(link, request);
        return await relayService(link, request, phones.checkpoint(serial));
      }
      serial = await switchTransport(link, request, target, () => serialOf(target, adb, phones));
      if (serial === null) return;
    }
  } finally {
    server?.destroy();
  }
}

/** No more of the client's bytes follow it, in case it was a way to pick a phone that we do not know. */
async function relayHostRequest(link: Link, request: Buffer): Promise<void> {
  await link.server.write(message(request));
  void link.client.read(1).then(() => link.server.finishWriting());
  await relayOutput(link);
}

/** Returns the phone's serial, or null if the connection is over. */
async function switchTransport(
  link: Link,
  request: Buffer,
  { returnsId }: TransportSwitch,
  identify: () => Promise<string | null>,
): Promise<string | null> {
  const { client, server } = link;
  await server.write(message(request));
  const status = await server.read(4);
  if (!status?.equals(OKAY)) {
    if (status && (await client.write(status))) await relayOutput(link);
    return null;
  }
  const id = await server.read(returnsId ? 8 : 0);
  const serial = id && (await identify());
  // A command for an unknown phone would pass no gate.
  const unknown = failure('Stepwatch cannot tell which phone is meant; name it by its serial');
  await client.write(id && serial ? Buffer.concat([status, id]) : unknown);
  return serial;
}

async function serialOf(
  { name, prefix }: TransportSwitch,
  adb: Address,
  phones: Phones,
): Promise<string | null> {
  const known = phones.serials();
  if (name !== null && known.includes(name)) return name;
  const serial = await ask(adb, `${prefix}:get-serialno`).catch(() => null);
  return serial || (known.length === 1 ? (known[0] ?? null) : null);
}

async function ask(adb: Address, request: string): Promise<string | null> {
  const server = await Wire.connect(adb);
  try {
    await server.write(message(request));
    return (await server.read(4))?.equals(OKAY) ? ((await server.readMessage())?.toString() ?? null) : null;
  } finally {
    server.destroy();
  }
}
