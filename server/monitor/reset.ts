/** Puts a phone back as the next run should find it. */
import type { Settings } from '../../config/settings.ts';
import { isAgentKeyboard } from '../../stream/decode/access.ts';
import { quote } from '../../stream/decode/shell-syntax.ts';
import type { Remote } from '../adb/remote.ts';
import { Problem } from '../problem.ts';
import type { Left } from './traces.ts';

export interface ResetStep {
  command: string;
  output: string;
}

/** `clearData` names the apps whose data the operator has asked to clear. */
export async function tidyUp(
  remote: Remote,
  left: Left,
  { keep, commands }: Settings['reset'],
  clearData: string[],
): Promise<ResetStep[]> {
  const steps: ResetStep[] = [];
  const run = async (command: string): Promise<string> => {
    const output = await remote.shell(command);
    steps.push({ command, output });
    return output;
  };

  for (const app of left.apps) if (!keep.includes(app)) await run(`am force-stop ${quote(app)}`);
  for (const app of clearData) {
    const output = await run(`pm clear ${quote(app)}`);
    if (!output.includes('Success')) {
      throw new Problem('conflict', `The phone did not clear ${app} (${output})`, 'Reset again without it');
    }
  }
  const keyboard = await keyboardToRestore(remote, left);
  if (keyboard) await run(`ime set ${quote(keyboard)}`);
  await run('input keyevent KEYCODE_HOME');
  for (const command of commands) await run(command);
  return steps;
}

async function keyboardToRestore(
  remote: Remote,
  { keyboard, keyboardSwitched }: Left,
): Promise<string | undefined> {
  if (keyboard && keyboardSwitched) return keyboard;
  if (!isAgentKeyboard((await remote.keyboard()) ?? '')) return undefined;
  return keyboard ?? (await remote.enabledKeyboards()).find((each) => !isAgentKeyboard(each));
}
