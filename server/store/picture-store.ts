import { webcrypto } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { inspectPicture } from '../capture/decode.ts';
import { now } from '../clock.ts';
import { writeWhole } from '../files/write.ts';
import { Problem } from '../problem.ts';

const PICTURE_ID = /^[\da-f]{32}\.(png|jpeg|webp)$/;

const REMEMBERED_PUTS = 10_000;

export function picturesNamedIn(text: string): string[] {
  return text.match(/[\da-f]{32}\.(?:png|jpeg|webp)/g) ?? [];
}

/** A file name made from the content. `name` is for the message if it is no picture. */
export async function pictureId(bytes: Buffer, name: string): Promise<string> {
  const { format } = await inspectPicture(bytes, name);
  // Unlike createHash, this works on another thread.
  const hash = Buffer.from(await webcrypto.subtle.digest('SHA-256', bytes));
  return `${hash.toString('hex', 0, 16)}.${format}`;
}

/** Pictures as files named by their content, so that each is kept once. */
export class PictureStore {
  readonly #folder: string;
  /** Oldest first. */
  readonly #putAt = new Map<string, number>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Returns the picture's id. */
  async put(bytes: Buffer, name: string): Promise<string> {
    const id = await pictureId(bytes, name);
    this.#putAt.delete(id);
    this.#putAt.set(id, now());
    if (this.#putAt.size > REMEMBERED_PUTS) this.#putAt.delete(this.#putAt.keys().next().value ?? '');
    if (!this.has(id)) await writeWhole(this.fileOf(id), bytes);
    return id;
  }

  /** A run that ended at this time no longer needs it. */
  release(id: string, at: number): void {
    if ((this.#putAt.get(id) ?? 0) <= at) this.#putAt.delete(id);
  }

  /** Whoever has put it and not released it may be about to use it. */
  removeIfReleased(id: string): void {
    if (this.has(id) && !this.#putAt.has(id)) rmSync(this.fileOf(id));
  }

  has(id: string): boolean {
    return PICTURE_ID.test(id) && existsSync(this.fileOf(id));
  }

  async read(id: string): Promise<Buffer> {
    if (!this.has(id)) throw new Problem('not_found', `There is no picture "${id}"`);
    return readFile(this.fileOf(id));
  }

  fileOf(id: string): string {
    return path.join(this.#folder, id.slice(0, 2), id);
  }
}
