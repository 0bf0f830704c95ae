import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../figures.ts';
import { now, startRig, step } from './rig.ts';

/** Steps come thirty times as fast as an agent's. */
const STEP_MS = 100;
const SHORT_RUN_STEPS = 100;

/** The resident memory of the monitor's process, during one watched and recorded run. */
export async function memory(media) {
  const rig = await startRig(media);
  const [station] = rig.stations;
  await rig.watch(station.serial);

  async function megabytesAfter(steps) {
    const samples = [];
    for (let left = steps; left > 0; left--) {
      const start = now();
      await step(station);
      await sleep(Math.max(0, start + STEP_MS - now()));
      if (left <= 20) samples.push((await rig.monitor.usage(true)).megabytes);
    }
    return median(samples);
  }
  const short = await megabytesAfter(SHORT_RUN_STEPS);
  const long = await megabytesAfter(9 * SHORT_RUN_STEPS);
  for (const socket of [(await rig.watch(station.serial)).socket, await rig.onEvent(() => {})])
    socket.pause();
  const stalled = await megabytesAfter(4 * SHORT_RUN_STEPS);
  await rig.close();
  return [
    ['Memory after ten times the run, beside the short run', long, short, 'MB', 1.2],
    ['Memory after a viewer has then stalled for four more, beside the short run', stalled, short, 'MB', 1.2],
  ];
}
