import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { writeTeahouse } from '../../server/demo/teahouse.ts';

/** Draws the demo app once for all tests, into a folder that also serves as `--graphs`. */
export default async function drawTeahouse({ provide }) {
  const graphs = await mkdtemp(path.join(tmpdir(), 'stepwatch-graphs-'));
  provide('teahouse', await writeTeahouse(path.join(graphs, 'teahouse')));
  return () => rm(graphs, { recursive: true });
}
