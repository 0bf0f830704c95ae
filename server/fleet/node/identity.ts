import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { writeWhole } from '../../files/write.ts';
import { Problem } from '../../problem.ts';
import type { Stretch } from '../protocol.ts';

type Identity = Pick<Stretch, 'node' | 'log'>;

/** The hub knows a run's node by its name, so a data folder keeps the one that it first joined with. */
export async function identityOf(data: string, node: string): Promise<Identity & { keep(): Promise<void> }> {
  const file = path.join(data, 'node.json');
  const known: Identity | null = existsSync(file) ? JSON.parse(await readFile(file, 'utf8')) : null;
  if (known && known.node !== node)
    throw new Problem(
      'conflict',
      `${data} holds the runs of the node "${known.node}"`,
      'Give that as --node, or choose another folder with --data',
    );
  const identity = known ?? { node, log: randomUUID() };
  return { ...identity, keep: async () => (known ? undefined : writeWhole(file, JSON.stringify(identity))) };
}
