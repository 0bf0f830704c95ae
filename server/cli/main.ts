#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { VERSION } from '../package.ts';
import { codeOf, Problem } from '../problem.ts';
import { addAnalyze } from './analyze.ts';
import { addControls } from './controls.ts';
import { addBackup, addDelete } from './data.ts';
import { addDoctor } from './doctor.ts';
import { addEvaluate } from './evaluate.ts';
import { addExport } from './export.ts';
import { addGraph } from './graph.ts';
import { addImport } from './import.ts';
import { addJudge } from './judge.ts';
import { addPhone } from './phone.ts';
import { addReport } from './report.ts';
import { addRun } from './run.ts';
import { addScrcpy } from './scrcpy.ts';
import { addDemo, addServe } from './serve.ts';
import { addSuite } from './suite.ts';
import { warn } from './terminal.ts';
import { addToken } from './token.ts';

const EXIT = { failed: 1, usage: 2 };

const program = new Command('stepwatch')
  .description('A live monitor for phone GUI agents')
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

for (const add of [
  addDemo,
  addServe,
  addRun,
  addSuite,
  addReport,
  addImport,
  addAnalyze,
  addGraph,
  addEvaluate,
  addJudge,
  addExport,
  addPhone,
  addScrcpy,
  addControls,
  addDoctor,
  addToken,
  addBackup,
  addDelete,
])
  add(program);

// A reader such as `head` may leave early, which must not end a run.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  } else if (error instanceof Problem) {
    warn(error.message);
    process.exitCode = error.code === 'usage' ? EXIT.usage : EXIT.failed;
  } else {
    throw error;
  }
}
