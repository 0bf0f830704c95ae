import type { Command } from 'commander';
import type { RunReport } from '../../stream/report.ts';
import { analyze } from '../analyze.ts';
import { createEyes, type Eyes } from '../eyes/eyes.ts';
import { findTask, graphName, loadGraph } from '../files/graph-file.ts';
import { loadRunFolder, type RecordedRun } from '../files/run-folder.ts';
import { loadSettings } from '../files/settings-file.ts';
import { refOf, type StoredAssignment } from '../graphs/library.ts';
import { checkTaskFlags, type Flags, type TaskFlags, withOptions } from './options.ts';
import { printJson, speaker, stepLine, summaryLines, warn } from './terminal.ts';

interface AnalyzeFlags extends Flags, TaskFlags {
  json?: boolean;
}

export function addAnalyze(program: Command): void {
  const command = program
    .command('analyze')
    .description('label recorded runs and find their loops')
    .argument('<run-folder...>', 'a folder with run.json and its pictures');
  withOptions(command, 'graph', 'task', 'data', 'config', 'json').action(
    async (folders: string[], flags: AnalyzeFlags) => {
      checkTaskFlags(flags);
      const settings = await loadSettings(flags, process.env);
      const eyes = createEyes(settings.data);
      const runs: RecordedRun[] = [];
      for (const folder of folders) runs.push(await loadRunFolder(folder));
      const assignment = flags.graph ? await loadAssignment(flags.graph, flags.task, eyes) : null;

      const reports: RunReport[] = [];
      for (const run of runs) {
        const report = await analyze(run, assignment, settings, eyes);
        reports.push(report);
        if (flags.json) warnOfPictures(report);
        else speaker(false)(...report.steps.map(stepLine), ...summaryLines(report));
      }
      if (flags.json) printJson(reports.length === 1 ? reports[0] : reports);
    },
  );
}

async function loadAssignment(
  file: string,
  taskId: string | undefined,
  eyes: Eyes,
): Promise<StoredAssignment> {
  const { graph, files } = await loadGraph(file, eyes);
  const task = findTask(graph, taskId, file);
  return { graph, files, task, ref: refOf(graphName(file), graph, task) };
}

function warnOfPictures({ id, steps }: RunReport): void {
  for (const { index, evidence } of steps)
    if (evidence.fault) warn(`${id}, step ${index}: ${evidence.fault}`);
}
