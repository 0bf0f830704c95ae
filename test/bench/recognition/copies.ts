/** Copies of a corpus with other pictures: re-encoded, or under an overlay. */
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import sharp from 'sharp';
import { throughH264 } from '../../support/h264.ts';
import { startOverlay } from '../../support/overlays.ts';

const scaled = (factor) => async (bytes) => {
  const { width } = await sharp(bytes).metadata();
  return sharp(bytes)
    .resize(Math.round(width * factor))
    .png({ compressionLevel: 1 })
    .toBuffer();
};

export const ENCODINGS = {
  'JPEG 70': (bytes) => sharp(bytes).jpeg({ quality: 70 }).toBuffer(),
  '0.7 of the size': scaled(0.7),
  'twice the size': scaled(2),
  'H.264 at QP 30': async (bytes) => throughH264(await scaled(1)(bytes)),
};

export async function inScratchFolder(work) {
  const folder = await mkdtemp(path.join(tmpdir(), 'stepwatch-bench-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The states keep their pictures: a graph is seldom made with the encoding that a run has. */
export async function encodedCorpus({ runs, cases }, encode, folder) {
  const files = [
    ...runs.flatMap(({ steps }) => steps.flatMap(({ before, after }) => [before, after])),
    ...cases.flatMap(({ queries }) => queries.map(({ image }) => image)),
  ];
  const copies = new Map(
    [...new Set(files.filter(Boolean))].map((file, at) => [file, path.join(folder, `${at}`)]),
  );
  for (const [file, copy] of copies) await writeFile(copy, await encode(await readFile(file)));
  const copied = (step) => ({ ...step, before: copies.get(step.before), after: copies.get(step.after) });
  return {
    runs: runs.map((run) => ({ ...run, steps: run.steps.map(copied) })),
    cases: cases.map((each) => ({
      ...each,
      queries: each.queries.map((query) => ({ ...query, image: copies.get(query.image) })),
    })),
  };
}

/** A copy of a labelled run in `folder`, with one of the overlays on each of its screenshots. */
export async function overlaidRun(run, name, { footage, folder, seed = '' }) {
  const { steps, screen, labels } = run;
  const draw = startOverlay(name, `${run.name}${seed}`, footage);
  const files = [];
  for (const [at, file] of [...steps.map(({ before }) => before), steps.at(-1).after].entries()) {
    const { x, y } = steps[at - 1]?.action ?? {};
    const page = labels.states[at];
    const facts = {
      at,
      page,
      isNewPage: page !== labels.states[at - 1],
      touch: x !== undefined && screen && [(360 * x) / screen.width, (800 * y) / screen.height],
    };
    files.push(file && path.join(folder, `${run.name}-${at}.jpg`));
    if (file) await (await draw(await readFile(file), facts)).jpeg({ quality: 90 }).toFile(files[at]);
  }
  return { ...run, steps: steps.map((step, at) => ({ ...step, before: files[at], after: files[at + 1] })) };
}
