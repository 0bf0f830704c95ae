/** Writes imported logs as run folders, which `analyze`, `judge` and `phone` read. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { readPictureFile } from '../capture/decode.ts';
import { writeWhole } from '../files/write.ts';
import { pictureId } from '../store/picture-store.ts';
import { idOf } from './admit.ts';
import type { Destination } from './import.ts';

/** Each is named by its run's id. */
export function foldersIn(out: string): Destination {
  const files = new Map<string, string>();
  return {
    async keep(file) {
      const id = await pictureId(await readPictureFile(file), file);
      files.set(id, file);
      return id;
    },
    async admit(arrival) {
      const { instruction, agent, taskName: task, screen, success, reference, steps } = arrival;
      const id = idOf(arrival);
      const runFile = path.join(out, id, 'run.json');
      const isNew = !existsSync(runFile);
      if (isNew) {
        for (const [name, file] of files)
          await writeWhole(path.join(out, id, name), await readPictureFile(file));
        const listed = steps.map(({ hints, ...step }) => ({ ...step, ...hints }));
        const run = { version: 1, instruction, agent, task, success, reference, screen, steps: listed };
        await writeWhole(runFile, `${JSON.stringify(run, null, 2)}\n`);
      }
      files.clear();
      return { id, isNew, steps: steps.length };
    },
  };
}
