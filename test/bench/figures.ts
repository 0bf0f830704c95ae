export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => quantile(values, 0.5);

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Median milliseconds for each job. They take turns, so that a busy spell of the machine hits all alike. */
export async function race(rounds, ...jobs) {
  const times = jobs.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, job] of jobs.entries()) times[at].push(await timed(() => job(round)));
  }
  return times.map(median);
}

/** As Markdown, ready for the docs. */
export function printTable(title, header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${title}\n\n${lines.join('\n')}`);
}

/** Each row is a name, a figure, its baseline, their unit and the highest ratio that will do, or null. A miss fails the command. */
export function printRatios(title, rows) {
  const cells = rows.map(([name, figure, baseline, unit, limit]) => {
    const ratio = figure / baseline;
    const holds = ratio <= (limit ?? Infinity);
    if (!holds) process.exitCode = 1;
    const amounts = [figure, baseline].map((amount) => `${Number(amount.toPrecision(3))} ${unit}`);
    return [name, ...amounts, ratio.toFixed(2), `${limit ?? 'none'}${holds ? '' : ', missed'}`];
  });
  printTable(title, ['Measure', 'Figure', 'Baseline', 'Ratio', 'Limit'], cells);
}
