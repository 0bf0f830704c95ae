/** Carries one device service between an agent and the adb server, past its phone's gate. */
import { decodeService, type Service } from '../../stream/decode/service.ts';
import type { AgentDumps } from '../capture/agent-dumps.ts';
import type { AgentScreenshots } from '../capture/agent-screenshots.ts';
import { CUT_OFF, SHELL, shellPacket, type Tap, together, unpackShell } from './framing.ts';
import type { Caller, Passage } from './gate.ts';
import { relaySync } from './sync.ts';
import { failure, message, OKAY, type Wire } from './wire.ts';

/** What the proxy needs of a phone. */
export interface Checkpoint {
  readonly screenshots: AgentScreenshots;
  readonly dumps: AgentDumps;
  admit(service: Service, caller: Caller): Promise<Passage | null>;
}

/** An agent's connection, and ours to the adb server on its behalf. */
export interface Link {
  client: Wire;
  server: Wire;
}

export const REFUSAL = 'stopped by Stepwatch; resume or reset the phone to go on';

export async function relayService(link: Link, request: Buffer, phone: Checkpoint): Promise<void> {
  const { client, server } = link;
  const service = decodeService(request.toString(), (file) => phone.screenshots.isCapture(file));
  let wasCut = false;
  const cut = (): void => {
    wasCut = true;
    server.destroy();
  };
  let refusal = failure(REFUSAL);
  const skip = (): void => {
    refusal =
      service.framing === 'packets' ? Buffer.concat([OKAY, shellPacket(SHELL.exit, Buffer.of(0))]) : OKAY;
  };
  const explain = (cause: string): void => {
    refusal = failure(cause);
  };
  const caller: Caller = { gone: client.ended, cut, skip, explain };
  const passage = await phone.admit(service, caller);
  if (!passage) return void (await client.write(refusal));

  let tap = outputTap(service, phone);
  let whole = false;
  try {
    await server.write(message(request));
    if (service.framing === 'sync') tap = relaySync(link, phone, caller);
    else void relayInput(link, passage);

    const status = await server.read(4);
    await client.write(status ?? failure(wasCut ? REFUSAL : 'the adb server closed the connection'));
    const accepted = status?.equals(OKAY) ?? false;
    whole = (await relayOutput(link, accepted ? tap : null)) && accepted && !wasCut;
  } finally {
    passage.end();
    tap?.end(whole ? undefined : CUT_OFF);
  }
}

/** Passes the server's bytes on until it ends. False if the client went first. */
export async function relayOutput({ client, server }: Link, tap: Tap | null = null): Promise<boolean> {
  for await (const chunk of server.chunks()) {
    // The tap comes first: an agent that has its answer may send the next command at once.
    tap?.data(chunk);
    if (!(await client.write(chunk))) return false;
  }
  return true;
}

async function relayInput({ client, server }: Link, passage: Passage): Promise<void> {
  for await (const chunk of client.chunks()) {
    if (!(await passage.mayContinue()) || !(await server.write(chunk))) break;
  }
  void client.ended.then(() => server.finishWriting());
}

function outputTap(service: Service, { screenshots, dumps }: Checkpoint): Tap | null {
  const tap = together(screenshots.tapCommand(service), dumps.tapCommand(service));
  if (!tap || service.framing !== 'packets') return tap;
  // A screenshot into a file prints nothing but its complaints.
  const complainsOnly = service.screenshot?.file && !service.prints;
  return unpackShell(tap, complainsOnly ? [SHELL.stdout, SHELL.stderr] : [SHELL.stdout]);
}
