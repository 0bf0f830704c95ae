import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from '../../support/lettering.ts';
import { quantile } from '../figures.ts';
import { now, startRig, step, until } from './rig.ts';

const STEP_MS = 3000;
const STEPS = { warming: 2, measured: 10 };

/** One viewer gets all events and every phone's video. Each agent keeps its own time, so steps do collide. */
export async function crowd(media) {
  const [few, many] = [await lagAmong(5, media), await lagAmong(50, media)];
  return [['Step lag with 50 phones, p95, beside 5 phones; no event lost', many, few, 'ms', 3]];
}

async function lagAmong(count, media) {
  const rig = await startRig(media, { count });
  const [heardAt, numbers] = [new Map(), []];
  for (const { serial } of rig.stations) await rig.watch(serial);
  await rig.onEvent((event) => {
    if (event.seq) numbers.push(event.seq);
    if (event.type === 'step') heardAt.set(`${event.serial} ${event.step.index}`, now());
  });

  const [random, start, lookedAt] = [seeded('crowd'), now(), new Map()];
  await Promise.all(
    rig.stations.map(async (station) => {
      const phaseMs = random(STEP_MS);
      for (let index = 0; index < STEPS.warming + STEPS.measured; index++) {
        await sleep(Math.max(0, start + phaseMs + index * STEP_MS + random(200) - now()));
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
