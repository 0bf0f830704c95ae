import type { Access } from '../../../stream/decode/access.ts';
import type { Passage } from '../gate.ts';
import type { Link } from '../visit.ts';

/** Bytes that have no meaning for us wait at the gate as they come. */
export async function sendRaw({ client, server }: Link, passage: Passage, access: Access): Promise<boolean> {
  for await (const chunk of client.chunks()) {
    if (!(await passage.mayContinue(access))) return false;
    await server.write(chunk);
  }
  return true;
}
