import { controlsIn } from '../../stream/decode/ui-dump.ts';
import { Problem } from '../problem.ts';
import { readText } from './read.ts';

export async function readControls(file: string): Promise<string[]> {
  const controls = controlsIn(await readText(file));
  if (!controls)
    throw new Problem('invalid', `${file} is no UI dump`, 'Give the XML that "uiautomator dump" wrote');
  return controls;
}
