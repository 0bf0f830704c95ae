import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** No reader ever finds half the file. Folders that have to be made are their owner's alone, as they hold screens. */
export async function writeWhole(file: string, bytes: Uint8Array | string): Promise<void> {
  const partial = `${file}.${randomUUID()}.partial`;
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  try {
    await writeFile(partial, bytes);
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Where the file held something else, that is kept as `FILE.bak`, or `FILE.bak2` and so on. Returns that name. */
export async function replaceKeeping(file: string, text: string): Promise<string | null> {
  const isLost = existsSync(file) && (await readFile(file, 'utf8')) !== text;
  let kept = `${file}.bak`;
  for (let count = 2; existsSync(kept); count++) kept = `${file}.bak${count}`;
  if (isLost) await copyFile(file, kept);
  await writeWhole(file, text);
  return isLost ? kept : null;
}
