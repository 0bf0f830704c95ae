import { type Result, resultSchema } from '../../stream/results/result.ts';
import { readJsonLines } from '../files/json-file.ts';

export interface Gathered {
  results: Result[];
  /** Each names its file and line. */
  faults: string[];
}

/** A run without an id goes by its file and line. */
export async function readResults(file: string): Promise<Gathered> {
  const { lines, faults } = await readJsonLines(file, resultSchema);
  return {
    results: lines.map(({ value, line }) => ({ ...value, id: value.id ?? `${file}:${line}` })),
    faults,
  };
}

export function resultLines(results: Result[]): string {
  return results.map((result) => `${JSON.stringify(result)}\n`).join('');
}
