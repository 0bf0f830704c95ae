/** The usual ways to compare two screenshots, as baselines. */
import { createHash } from 'node:crypto';
import sharp from 'sharp';

const count = (length, valueAt) => Array.from({ length }, (_, at) => valueAt(at));
const sum = (values) => values.reduce((total, value) => total + value, 0);

export const hamming = (a, b) => a.filter((bit, at) => bit !== b[at]).length;

export const DISTANCES = {
  'dHash, 64 bits': (a, b) => hamming(a.dHash, b.dHash),
  'pHash, 64 bits': (a, b) => hamming(a.pHash, b.pHash),
  'Mean grey difference, 18×36': (a, b) =>
    sum(a.tiles.map((level, at) => Math.abs(level - b.tiles[at]))) / a.tiles.length,
};

const known = new Map();

export async function hashesOf(file) {
  if (!known.has(file)) known.set(file, await compute(file));
  return known.get(file);
}

async function compute(file) {
  const { data, info } = await sharp(file).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const shrunk = async (width, height) => [
    ...(await sharp(data, { raw: info }).resize(width, height, { fit: 'fill' }).greyscale().raw().toBuffer()),
  ];
  const steps = await shrunk(9, 8);
  return {
    exact: createHash('sha1').update(data).digest('hex'),
    dHash: count(64, (bit) => steps[bit + (bit >> 3)] < steps[bit + (bit >> 3) + 1]),
    pHash: perceptual(await shrunk(32, 32)),
    tiles: await shrunk(18, 36),
  };
}

/** The lowest 8×8 frequencies of the cosine transform, each against their median. */
function perceptual(levels) {
  const waves = count(8, (frequency) => count(32, (at) => Math.cos(((at + 0.5) * frequency * Math.PI) / 32)));
  const low = count(64, (bit) =>
    sum(levels.map((level, at) => level * waves[bit >> 3][at >> 5] * waves[bit & 7][at & 31])),
  );
  const middle = low.toSorted((a, b) => a - b)[32];
  return low.map((value) => value >= middle);
}
