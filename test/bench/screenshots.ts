import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { PAGE_NAMES, pageOf } from '../support/mock-app.ts';
import { draw } from '../support/mock-screens.ts';

/**
 * As `screencap -p` gives them: 1080×2400, with alpha and row filters. Drawn pages are far flatter than real ones, so each
 * gets a grainy picture, which brings it to about the size of a real screenshot.
 */
export async function drawScreenshots() {
  const noise = { type: 'gaussian', mean: 128, sigma: 40 };
  const grain = await sharp({ create: { width: 270, height: 35, channels: 3, background: '#000', noise } })
    .png()
    .toBuffer();
  const input = await sharp(grain).resize(1080, 140).toBuffer();
  const pngs = [];
  for (const name of PAGE_NAMES) {
    const page = await draw(pageOf(name, 1), 1080).png().toBuffer();
    pngs.push(
      await sharp(page)
        .composite([{ input, top: 1000, left: 0 }])
        .png({ adaptiveFiltering: true })
        .toBuffer(),
    );
  }
  return pngs;
}

/** The same picture in other bytes, so that nothing on its way has met it before. */
export function stamped(png, stamp) {
  const [body, ends] = [Buffer.from(`tEXtstamp\0${stamp}`), Buffer.alloc(8)];
  ends.writeUInt32BE(body.length - 4, 0);
  ends.writeUInt32BE(crc32(body), 4);
  return Buffer.concat([
    png.subarray(0, -12),
    ends.subarray(0, 4),
    body,
    ends.subarray(4),
    png.subarray(-12),
  ]);
}
