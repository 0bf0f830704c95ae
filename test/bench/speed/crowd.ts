import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from '../../support/lettering.ts';
import { quantile } from '../figures.ts';
import { now, startRig, step, until } from './rig.ts';

const STEP_MS = 3000;
const STEPS = { warming: 2, measured: 10 };

/** One viewer gets all events and every phone's video. Steps that come at once wait for each other, so both are measured. */
export async function crowd(media) {
  const random = seeded('crowd');
  const rows = [];
  for (const [name, phaseOf, limit] of [
    ['evenly spread', (share) => share, 3],
    ['at random times', () => random(), null],
  ]) {
    const [few, many] = [await lagAmong(5, media, phaseOf), await lagAmong(50, media, phaseOf)];
    rows.push([
      `Step lag with 50 phones, p95, steps ${name}, beside 5 phones; no event lost`,
      many,
      few,
      'ms',
      limit,
    ]);
  }
  return rows;
}

async function lagAmong(count, media, phaseOf) {
  const rig = await startRig(media, { count });
  const [heardAt, numbers] = [new Map(), []];
  for (const { serial } of rig.stations) await rig.watch(serial);
  await rig.onEvent((event) => {
    if (event.seq) numbers.push(event.seq);
    if (event.type === 'step') heardAt.set(`${event.serial} ${event.step.index}`, now());
  });

  const [start, lookedAt] = [now(), new Map()];
  await Promise.all(
    rig.stations.map(async (station, position) => {
      const phaseMs = STEP_MS * phaseOf(position / count);
      for (let index = 0; index < STEPS.warming + STEPS.measured; index++) {
        await sleep(Math.max(0, start + phaseMs + index * STEP_MS - now()));
        const at = await step(station);
        if (index >= STEPS.warming) lookedAt.set(`${station.serial} ${index}`, at);
      }
    }),
  );
  await until(() => heardAt.size === count * (STEPS.warming + STEPS.measured));
  if (numbers.some((seq, at) => seq !== numbers[0] + at)) throw new Error('An event was lost');
  for (const { run } of rig.stations) {
    const { gaps, alarms, video } = await rig.call(`/runs/${run}`);
    if (gaps.length > 0 || !video || alarms.some(({ kind }) => kind === 'recording_stopped'))
      throw new Error(`Run ${run} has lost video`);
  }
  await rig.close();
  return quantile(
    [...lookedAt].map(([key, at]) => heardAt.get(key) - at),
    0.95,
  );
}
