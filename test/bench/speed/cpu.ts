import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { bytesOf } from '../../support/clips.ts';
import { FRAME_MS, startRig } from './rig.ts';

const MS = { warming: 3000, measured: 10_000 };

/** The whole monitor's CPU with one phone, its idle work included, for each frame that a viewer got. */
export async function cpu(media) {
  const args = '-benchmark -f h264 -i - -c:v mjpeg -f null -'.split(' ');
  const { stderr } = spawnSync('ffmpeg', args, { input: bytesOf(media.clip), encoding: 'utf8' });
  const [, user, system] = /utime=([\d.]+)s stime=([\d.]+)s/.exec(stderr).map(Number);
  const percent = (cpuMs, frames) => (100 * cpuMs) / (frames * FRAME_MS);
  const baseline = percent(1000 * (user + system), media.clip.length - 1);

  const rows = [];
  for (const source of ['scrcpy', 'screenrecord']) {
    const rig = await startRig(media, { source });
    const viewer = await rig.watch('phone-0');
    await sleep(MS.warming);
    const [before, frames] = [await rig.monitor.usage(), viewer.frames];
    await sleep(MS.measured);
    const own = percent((await rig.monitor.usage()).cpuMs - before.cpuMs, viewer.frames - frames);
    await rig.close();
    rows.push([
      `CPU for a watched and recorded phone with ${source}, beside ffmpeg decoding to JPEG`,
      own,
      baseline,
      '% of a core',
      0.1,
    ]);
  }
  return rows;
}
