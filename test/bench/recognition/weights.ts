import { loadCorpus } from '../../../server/evaluation/corpus.ts';
import { evaluate } from '../../../server/evaluation/evaluate.ts';
import { createEyes } from '../../../server/eyes/eyes.ts';
import { WEIGHTS } from '../../../stream/screens/match/weights.ts';
import { printTable } from '../figures.ts';
import { LOOP_COLUMNS, loopCells, SCREEN_COLUMNS, screenCells } from './accuracy.ts';
import { examplesOf, fitWeights } from './fit.ts';
import { appOf, corpusLessons, drawnLessons } from './lessons.ts';

const appOfCase = ({ states }) => appOf(Object.keys(states)[0]);

/** The app that the run spends most of its steps in. */
function appOfRun({ labels }) {
  const apps = labels.states.filter((state) => state.includes('/')).map(appOf);
  const stepsIn = (app) => apps.filter((each) => each === app).length;
  return apps.toSorted((a, b) => stepsIn(b) - stepsIn(a))[0];
}

export async function weights(folder) {
  const corpus = await loadCorpus(folder);
  const { own, dealt } = await corpusLessons(corpus);
  const examples = [...own, ...dealt, ...(await drawnLessons())].flatMap(examplesOf);

  const caseApps = [...new Set(corpus.cases.map(appOfCase))].sort();
  const otherApps = [...new Set(dealt.map(({ app }) => app))].filter((app) => !caseApps.includes(app)).sort();
  const halves = [0, 1].map((half) => [...caseApps, ...otherApps].filter((_, at) => at % 2 === half));

  const rows = [];
  const pooled = { queries: 0, right: 0, wrong: 0 };
  for (const apps of halves) {
    Object.assign(WEIGHTS, fitWeights(examples.filter(({ app }) => !apps.includes(app))));
    const heldOut = {
      runs: corpus.runs.filter((run) => apps.includes(appOfRun(run))),
      cases: corpus.cases.filter((each) => apps.includes(appOfCase(each))),
    };
    const { loops, screens } = await evaluate(heldOut, createEyes(null));
    rows.push([apps.join(', '), ...loopCells(loops), screens.queries, ...screenCells(screens)]);
    pooled.queries += screens.queries;
    pooled.right += screens.queries * screens.accuracy;
    pooled.wrong += screens.queries * screens.wrongState;
  }
  const { queries, right, wrong } = pooled;
  rows.push([
    'Both halves',
    ...LOOP_COLUMNS.map(() => ''),
    queries,
    ...screenCells({ accuracy: right / queries, wrongState: wrong / queries }),
  ]);
  printTable(
    'Each half of the apps, with weights fitted to the other',
    ['Apps', ...LOOP_COLUMNS, 'Queries', ...SCREEN_COLUMNS],
    rows,
  );
  console.log('\nFitted to all apps, for stream/screens/match/weights.ts:', fitWeights(examples));
}
