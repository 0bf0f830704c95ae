/** The cases that the matcher's weights are fitted to. Each names its app, so that apps can be held out. */
import { readFileSync } from 'node:fs';
import { decodePicture } from '../../../server/capture/decode.ts';
import { seeded } from '../../support/lettering.ts';
import { PAGE_NAMES, pageOf } from '../../support/mock-app.ts';
import { printOf, THEMES } from '../../support/mock-screens.ts';

/** A case that we deal ourselves counts for less than one of the corpus's own. */
const WEIGHT = { own: 1, dealt: 0.4, drawn: 0.2 };
const DEALS = 4;

export const appOf = (state) => state.split('/')[0];

/** The corpus's cases, and more that are dealt from all its labelled pictures. */
export async function corpusLessons({ runs, cases }) {
  const labelled = [
    ...runs.flatMap(({ steps, labels }) => steps.map(({ before }, at) => [before, labels.states[at]])),
    ...cases.flatMap(({ states }) =>
      Object.entries(states).flatMap(([id, files]) => files.map((file) => [file, id])),
    ),
    ...cases.flatMap(({ queries }) => queries.map(({ image, expect }) => [image, expect])),
  ];
  const prints = new Map();
  const seen = new Set();
  const apps = {};
  for (const [file, state] of labelled) {
    const bytes = readFileSync(file);
    if (!prints.has(file)) prints.set(file, (await decodePicture(bytes, file)).print);
    if (!state?.includes('/') || seen.has(bytes.toString('latin1'))) continue;
    seen.add(bytes.toString('latin1'));
    apps[appOf(state)] ??= {};
    apps[appOf(state)][state] = [...(apps[appOf(state)][state] ?? []), prints.get(file)];
  }
  const own = cases.map(({ states, queries }) => ({
    app: appOf(Object.keys(states)[0]),
    weight: WEIGHT.own,
    states: Object.entries(states).map(([id, files]) => ({
      id,
      prints: files.map((file) => prints.get(file)),
    })),
    queries: queries.map(({ image, expect }) => ({ print: prints.get(image), expect })),
  }));
  return { own, dealt: Object.entries(apps).flatMap(([app, states]) => deal(app, states, WEIGHT.dealt)) };
}

/** Our drawn app adds what a corpus may have little of: tabs, settings pages and dialogs that differ only in words. */
export async function drawnLessons() {
  const lessons = [];
  for (const theme of Object.keys(THEMES)) {
    const states = {};
    for (const name of PAGE_NAMES) {
      states[name] = await Promise.all([0, 1, 2, 3].map((visit) => printOf(pageOf(name, visit, theme))));
    }
    lessons.push(...deal(`drawn ${theme}`, states, WEIGHT.drawn).slice(0, 2));
  }
  return lessons;
}

/** Each deal puts about two in three states into a graph, with up to three pictures, and asks about the others. */
function deal(app, printsByState, weight) {
  const random = seeded(app);
  return Array.from({ length: DEALS }, () => {
    const lesson = { app, weight, states: [], queries: [] };
    for (const [id, all] of Object.entries(printsByState)) {
      const prints = all
        .map((print) => [random(), print])
        .sort(([a], [b]) => a - b)
        .map(([, print]) => print);
      const given = random() < 0.65 ? Math.min(1 + Math.floor(random(3)), Math.max(1, prints.length - 1)) : 0;
      if (given > 0) lesson.states.push({ id, prints: prints.slice(0, given) });
      const asked = prints.slice(given, given + (given > 0 ? 3 : 2));
      lesson.queries.push(...asked.map((print) => ({ print, expect: given > 0 ? id : null })));
    }
    return lesson;
  });
}
