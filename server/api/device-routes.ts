import { Hono } from 'hono';
import { z } from 'zod';
import { pictureIn } from '../capture/screencap.ts';
import { thumbnail } from '../capture/thumbnail.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { inputSchema } from '../monitor/operator-input.ts';
import { PACKAGE_NAME } from '../monitor/traces.ts';
import { Problem } from '../problem.ts';
import { json } from './input.ts';

const PREVIEW_WIDTH_PX = 480;

const resumeBody = z.object({ skipHeld: z.boolean().default(false) });

const resetBody = z.strictObject({
  clearData: z.array(z.string().regex(PACKAGE_NAME, 'expected a package name')).max(100).default([]),
  confirm: z.string().optional(),
});

export function deviceRoutes({ bench, store }: Monitor) {
  return new Hono()
    .get('/', (c) => c.json({ devices: bench.phones.map(({ device }) => device), seq: store.events.lastSeq }))
    .post('/:serial/pause', (c) => {
      const phone = bench.find(c.req.param('serial'));
      phone.pause();
      return c.json(phone.device);
    })
    .post('/:serial/resume', json(resumeBody), async (c) => {
      const phone = bench.find(c.req.param('serial'));
      await phone.resume(c.req.valid('json').skipHeld);
      return c.json(phone.device);
    })
    .post('/:serial/input', json(inputSchema), async (c) =>
      c.json(await bench.find(c.req.param('serial')).operate(c.req.valid('json'))),
    )
    .post('/:serial/stop', async (c) => {
      const phone = bench.find(c.req.param('serial'));
      const cutOff = await phone.stop();
      return c.json({ ...phone.device, timedOut: cutOff.length > 0, cutOff });
    })
    .post('/:serial/reset', json(resetBody), async (c) => {
      const phone = bench.find(c.req.param('serial'));
      const { clearData, confirm } = c.req.valid('json');
      if (clearData.length > 0 && confirm !== phone.serial) {
        throw new Problem(
          'invalid',
          'Clearing app data cannot be undone',
          `Confirm it with the serial, ${phone.serial}`,
        );
      }
      const { cutOff, steps } = await phone.reset(clearData);
      return c.json({ ...phone.device, timedOut: cutOff.length > 0, cutOff, steps });
    })
    .get('/:serial/screen', async (c) => {
      const phone = bench.find(c.req.param('serial'));
      // A screenshot keeps a phone busy, so while an agent works the agent's own is shown.
      const own = phone.gate.state !== 'paused' && phone.runs.current?.report.picture;
      const picture = own ? await store.pictures.read(own) : await pictureIn(await phone.remote.screenshot());
      if (!picture) return c.body(null, 204);
      return c.body(await thumbnail(picture, PREVIEW_WIDTH_PX), 200, { 'Content-Type': 'image/webp' });
    });
}
