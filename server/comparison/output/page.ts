/** A report as one HTML file: the console's own view of it, with its data and pictures inside. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { html, raw } from 'hono/html';
import { thumbnail } from '../../capture/thumbnail.ts';
import { REPORT_FOLDER } from '../../package.ts';
import type { Store } from '../../store/store.ts';
import type { Report } from '../gather.ts';
import type { Check } from '../thresholds.ts';

export interface PageData extends Report {
  checks: Check[];
  /** Data URLs, by picture id. */
  pictures: Record<string, string>;
  /** Where the runs can be opened, if they are a console's. */
  console: string | null;
}

const PICTURE_WIDTH_PX = 192;
const MAX_PICTURES = 500;

export async function pageOf(
  report: Report,
  checks: Check[],
  store: Store | null,
  consoleUrl: string | null,
): Promise<string> {
  const data: PageData = {
    ...report,
    checks,
    pictures: await picturesOf(report, store),
    console: consoleUrl,
  };
  const [script, style] = await Promise.all(
    ['report.js', 'report.css'].map((name) => readFile(path.join(REPORT_FOLDER, name), 'utf8')),
  );
  return String(
    await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>${report.title} · Stepwatch</title>
<style>${raw(style)}</style>
<body>
<noscript>This report needs JavaScript. It loads nothing from elsewhere.</noscript>
<script id="data" type="application/json">${raw(JSON.stringify(data).replaceAll('<', '\\u003c'))}</script>
<script>${raw(script)}</script>
</html>`,
  );
}

/** Regressions come first, so theirs are the ones that fit. */
async function picturesOf({ comparison }: Report, store: Store | null): Promise<PageData['pictures']> {
  const frames = comparison.changes.flatMap(({ divergence }) =>
    divergence ? [...divergence.a, ...divergence.b] : [],
  );
  const pictures: PageData['pictures'] = {};
  for (const id of [...new Set(frames.flatMap(({ picture }) => picture ?? []))].slice(0, MAX_PICTURES)) {
    const small = await store?.pictures
      .read(id)
      .then((bytes) => thumbnail(bytes, PICTURE_WIDTH_PX))
      .catch(() => null);
    if (small) pictures[id] = `data:image/webp;base64,${Buffer.from(small).toString('base64')}`;
  }
  return pictures;
}
