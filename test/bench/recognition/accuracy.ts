import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import sharp from 'sharp';
import { loadCorpus } from '../../../server/evaluation/corpus.ts';
import { evaluate } from '../../../server/evaluation/evaluate.ts';
import { scoreLoops } from '../../../server/evaluation/loop-score.ts';
import { scoreScreens } from '../../../server/evaluation/screen-score.ts';
import { createEyes } from '../../../server/eyes/eyes.ts';
import { throughH264 } from '../../support/h264.ts';
import { printTable } from '../figures.ts';
import { DISTANCES, hashesOf } from './hashes.ts';
import { PEERS } from './peers.ts';

export const LOOP_COLUMNS = ['Caught', 'False alarms', 'Precision', 'Steps to alarm'];
export const SCREEN_COLUMNS = ['Accuracy', 'Wrong state'];

export const loopCells = ({ caught, labelled, falseAlarms, precision, medianStepsToAlarm }) => [
  `${caught} of ${labelled}`,
  falseAlarms,
  precision?.toFixed(2),
  medianStepsToAlarm,
];
export const screenCells = ({ accuracy, wrongState }) => [accuracy?.toFixed(3), wrongState?.toFixed(3)];

const scaled = (factor) => async (bytes) => {
  const { width } = await sharp(bytes).metadata();
  return sharp(bytes)
    .resize(Math.round(width * factor))
    .png({ compressionLevel: 1 })
    .toBuffer();
};

const ENCODINGS = {
  'JPEG 70': (bytes) => sharp(bytes).jpeg({ quality: 70 }).toBuffer(),
  '0.7 of the size': scaled(0.7),
  'twice the size': scaled(2),
  'H.264 at QP 30': async (bytes) => throughH264(await scaled(1)(bytes)),
};

export async function accuracy(folder) {
  const corpus = await loadCorpus(folder);
  const ours = [['Stepwatch', await evaluate(corpus, createEyes(null))]];
  for (const [name, encode] of Object.entries(ENCODINGS))
    ours.push([`Stepwatch, ${name}`, await evaluateEncoded(corpus, encode)]);

  const loopRows = ours.map(([name, { loops }]) => [name, ...loopCells(loops)]);
  printTable('Loops', ['Rule', ...LOOP_COLUMNS], [...loopRows, ...(await peerRows(corpus.runs))]);
  const screenRows = ours.map(([name, { screens }]) => [name, ...screenCells(screens)]);
  printTable('Screens', ['Matcher', ...SCREEN_COLUMNS], [...screenRows, ...(await hashRows(corpus.cases))]);
}

/** The states keep their pictures: a graph is seldom made with the encoding that a run has. */
async function evaluateEncoded({ runs, cases }, encode) {
  const folder = await mkdtemp(path.join(tmpdir(), 'stepwatch-bench-'));
  const files = [
    ...runs.flatMap(({ steps }) => steps.flatMap(({ before, after }) => [before, after])),
    ...cases.flatMap(({ queries }) => queries.map(({ image }) => image)),
  ];
  const copies = new Map(
    [...new Set(files.filter(Boolean))].map((file, at) => [file, path.join(folder, `${at}`)]),
  );
  try {
    for (const [file, copy] of copies) await writeFile(copy, await encode(await readFile(file)));
    const eyes = createEyes(null);
    const look = (watch, file, hints) => eyes.look(watch, copies.get(file), hints);
    return await evaluate({ runs, cases }, { ...eyes, look });
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function peerRows(runs) {
  const hashed = [];
  for (const run of runs) {
    const steps = [];
    for (const { action, before, after } of run.steps)
      steps.push({
        action,
        before: before && (await hashesOf(before)),
        after: after && (await hashesOf(after)),
      });
    hashed.push({ run, steps });
  }
  return Object.entries(PEERS).map(([name, stands]) => {
    const results = hashed.map(({ run, steps }) => ({
      run,
      alarmed: steps.map((_, at) => stands(steps.slice(0, at + 1))),
    }));
    return [name, ...loopCells(scoreLoops(results).figures)];
  });
}

/** The nearest picture's state, with the threshold that suits this very corpus best. */
async function hashRows(cases) {
  const rows = [];
  for (const [name, distanceOf] of Object.entries(DISTANCES)) {
    const nearest = [];
    for (const { states, queries } of cases) {
      const pictures = [];
      for (const [state, files] of Object.entries(states))
        for (const file of files) pictures.push({ state, hashes: await hashesOf(file) });
      for (const { image, expect } of queries) {
        const own = await hashesOf(image);
        const answers = pictures.map(({ state, hashes }) => ({
          state,
          expect,
          distance: distanceOf(own, hashes),
        }));
        nearest.push(answers.sort((a, b) => a.distance - b.distance)[0]);
      }
    }
    const scoreAt = (threshold) =>
      scoreScreens(nearest.map((each) => (each.distance <= threshold ? each : { ...each, state: null })));
    const [best] = nearest
      .map(({ distance }) => scoreAt(distance))
      .sort((a, b) => b.accuracy - a.accuracy || a.wrongState - b.wrongState);
    rows.push([name, ...screenCells(best ?? {})]);
  }
  return rows;
}
