import { isNode, LineCounter, parseDocument } from 'yaml';
import { messageOf, Problem } from '../problem.ts';
import { type Path, pathName } from './faults.ts';
import type { JsonFile } from './json-file.ts';
import { readText } from './read.ts';

/** Every value is read as text, so that a token of digits keeps its leading zero, and an instruction such as "no" stays one. */
export async function readYamlFile(file: string): Promise<JsonFile<unknown>> {
  const lines = new LineCounter();
  const options = { lineCounter: lines, schema: 'failsafe', merge: true, logLevel: 'error' } as const;
  const document = parseDocument(await readText(file), options);
  const [error] = document.errors;
  if (error) {
    const cause = error.message.replace(/ at line .*/s, '');
    throw new Problem('invalid', `${file}:${error.linePos?.[0].line}: ${cause}`, 'Correct the YAML there');
  }
  const offsetOf = (path: Path): number => {
    const node = document.getIn(path, true);
    if (isNode(node)) return node.range?.[0] ?? 0;
    return path.length > 0 ? offsetOf(path.slice(0, -1)) : 0;
  };
  const placeOf = (path: Path): string => `${file}:${lines.linePos(offsetOf(path)).line}: ${pathName(path)}`;
  try {
    return { value: document.toJS() || {}, placeOf };
  } catch (error) {
    throw new Problem('invalid', `${file}: ${messageOf(error)}`, 'Put text that begins with * in quotes');
  }
}
