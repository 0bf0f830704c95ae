import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { inspectPicture } from '../capture/decode.ts';
import { Problem } from '../problem.ts';

const PICTURE_ID = /^[\da-f]{32}\.(png|jpeg|webp)$/;

/** Pictures as files named by their content, so that each is kept once. */
export class PictureStore {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Returns the picture's id. `name` is for the message if it is no picture. */
  async put(bytes: Buffer, name: string): Promise<string> {
    const { format } = await inspectPicture(bytes, name);
    const id = `${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}.${format}`;
    if (this.has(id)) return id;

    const file = this.#fileOf(id);
    const partial = `${file}.${randomUUID()}.partial`;
    await mkdir(path.dirname(file), { recursive: true });
    try {
      await writeFile(partial, bytes);
      await rename(partial, file);
    } finally {
      await rm(partial, { force: true });
    }
    return id;
  }

  has(id: string): boolean {
    return PICTURE_ID.test(id) && existsSync(this.#fileOf(id));
  }

  async read(id: string): Promise<Buffer> {
    if (!this.has(id)) throw new Problem('not_found', `There is no picture "${id}"`);
    return readFile(this.#fileOf(id));
  }

  #fileOf(id: string): string {
    return path.join(this.#folder, id.slice(0, 2), id);
  }
}
