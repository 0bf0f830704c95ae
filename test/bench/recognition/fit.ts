/** Fits the matcher's weights by logistic regression on pairs of a screen and a state. */
import { compareEach } from '../../../stream/screens/match/compare.ts';
import { portray } from '../../../stream/screens/match/portrait.ts';
import { WEIGHTS } from '../../../stream/screens/match/weights.ts';

const NAMES = Object.keys(WEIGHTS);
/** A clue may only speak the way that its name says. The data pulls each from the same start. */
const SIGNS = NAMES.map((name) => (name === 'base' ? 0 : name.endsWith('Kept') ? 1 : -1));
const START = SIGNS.map((sign) => 2 * sign);
const PULL = 0.15;
/** A wrong state that has the right one to beat matters less than one that only has "unknown" to beat. */
const RIVAL_WEIGHT = 0.3;
/** Some labels hang on things that pixels do not show. A pair that is this unlikely loses half its say. */
const OUTLIER = 0.02;

/** Leaves out the pairs that a rule decides, since no weight changes those. */
export function examplesOf({ app, weight, states, queries }) {
  return states.flatMap(({ id, prints }) => {
    const portrait = portray(prints);
    return queries.flatMap(({ print, expect }) => {
      const pairings = compareEach(print, portrait).filter(({ obstacle }) => !obstacle);
      if (pairings.length === 0 || pairings.some(({ identical }) => identical)) return [];
      const rows = pairings.map(({ clues }) => NAMES.map((name) => clues[name] ?? 1));
      const isState = id === expect;
      return { app, rows, isState, weight: isState || expect === null ? weight : weight * RIVAL_WEIGHT };
    });
  });
}

export function fitWeights(examples) {
  let weights = START;
  for (let round = 0; round < 20; round++) {
    const step = newtonStep(weights, examples, round >= 3);
    weights = weights.map((weight, at) => weight + 0.6 * step[at]);
  }
  return Object.fromEntries(NAMES.map((name, at) => [name, Math.round(weights[at] * 10) / 10 || 0]));
}

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

function newtonStep(weights, examples, sparesOutliers) {
  const slope = weights.map((weight, at) => (SIGNS[at] ? PULL * (START[at] - weight) : 0));
  const curve = weights.map((_, row) => weights.map((_, column) => (row === column ? PULL : 0)));
  for (const { rows, isState, weight } of examples) {
    const clues = rows.reduce((best, row) => (dot(weights, row) > dot(weights, best) ? row : best));
    const chance = 1 / (1 + Math.exp(-dot(weights, clues)));
    const likelihood = isState ? chance : 1 - chance;
    const say = weight * (sparesOutliers ? likelihood / (likelihood + OUTLIER) : 1);
    clues.forEach((clue, row) => {
      slope[row] += say * (Number(isState) - chance) * clue;
      clues.forEach((other, column) => {
        curve[row][column] += say * chance * (1 - chance) * clue * other;
      });
    });
  }
  // Solved one weight at a time, which lets each stop at zero.
  const step = weights.map(() => 0);
  for (let sweep = 0; sweep < 200; sweep++) {
    curve.forEach((row, at) => {
      step[at] += (slope[at] - dot(row, step)) / row[at];
      if ((weights[at] + step[at]) * SIGNS[at] < 0) step[at] = -weights[at];
    });
  }
  return step;
}
