/** The agent under `stepwatch run`. It has a process group of its own, so that a stop ends its children too. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, Problem } from '../problem.ts';

export interface AgentProcess {
  /** Its exit status; after a signal, 128 plus the signal's number, as in a shell. */
  exited: Promise<number>;
  end(): Promise<void>;
}

const GRACE_MS = 3000;
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The variables by which the common agents and their libraries find an adb server and a phone. */
export function adbVariables(proxy: string, serial: string): Record<string, string> {
  // Given "localhost", the adb client would start a real server on our port if we were gone.
  const address = proxy.replace(/^localhost:/, '127.0.0.1:');
  const [, host = '', port = ''] = /^\[?(.+?)\]?:(\d+)$/.exec(address) ?? [];
  return {
    ADB_SERVER_SOCKET: `tcp:${address}`,
    ANDROID_ADB_SERVER_ADDRESS: host,
    ANDROID_ADB_SERVER_HOST: host,
    ANDROID_ADB_SERVER_PORT: port,
    ADB_HOST: host,
    ADB_PORT: port,
    MIDSCENE_ADB_REMOTE_HOST: host,
    MIDSCENE_ADB_REMOTE_PORT: port,
    ANDROID_SERIAL: serial,
  };
}

export async function startAgent(
  [program = '', ...args]: string[],
  variables: Record<string, string>,
  output: NodeJS.WriteStream,
): Promise<AgentProcess> {
  const child = spawn(program, args, {
    env: { ...process.env, ...variables },
    stdio: ['inherit', output, 'inherit'],
    detached: true,
  });
  await once(child, 'spawn').catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT'
      ? new Problem(
          'not_found',
          `There is no program "${program}"`,
          'Give the command and each argument as separate words',
        )
      : new Problem('invalid', `"${program}" cannot be started (${messageOf(error)})`);
  });

  /** False once the whole group has gone. */
  const signal = (name: NodeJS.Signals | 0): boolean => {
    try {
      return process.kill(-Number(child.pid), name);
    } catch {
      return false;
    }
  };
  for (const name of FORWARDED) process.on(name, signal);
  const exited = once(child, 'exit').then(([status, by]) => {
    for (const name of FORWARDED) process.off(name, signal);
    return status ?? 128 + constants.signals[by as NodeJS.Signals];
  });
  return {
    exited,
    async end() {
      signal('SIGTERM');
      for (const deadline = Date.now() + GRACE_MS; signal(0) && Date.now() < deadline; ) await sleep(50);
      signal('SIGKILL');
    },
  };
}
