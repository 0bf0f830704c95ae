import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/files.ts';

const MAY_IMPORT = {
  config: ['config'],
  stream: ['stream', 'config'],
  judges: ['judges', 'stream', 'config'],
  server: ['server', 'judges', 'stream', 'config'],
  client: ['client', 'stream'],
};

const IMPORT = /^\s*(?:import|export)( type)? (?:[^;'=]*? from )?'([^']+)';|\bimport\('([^']+)'\)/gm;

function importsOf(file, source = readFileSync(path.join(ROOT, file), 'utf8')) {
  return [...source.matchAll(IMPORT)].map(([, onlyTypes, named, dynamic]) => {
    const name = named ?? dynamic;
    const isOurs = name.startsWith('.');
    return {
      file,
      onlyTypes,
      isOurs,
      target: isOurs ? path.posix.join(path.posix.dirname(file), name) : name,
    };
  });
}

function isAllowed({ file, onlyTypes, isOurs, target }) {
  const [from] = file.split('/');
  const [to] = target.split('/');
  // The pipeline has no sockets, files or clocks.
  if (!isOurs)
    return (
      ['server', 'judges'].includes(from) ||
      (from === 'client' ? !target.startsWith('node:') : ['d3-array', 'rxjs', 'zod'].includes(target))
    );
  return MAY_IMPORT[from].includes(to) || (from === 'client' && to === 'server' && Boolean(onlyTypes));
}

const sourcesIn = (folder) =>
  readdirSync(path.join(ROOT, folder), { recursive: true })
    .filter((name) => /\.(ts|svelte)$/.test(name))
    .map((name) => `${folder}/${name}`);

test.each(Object.keys(MAY_IMPORT))('%s imports only what it may', (folder) => {
  const imports = sourcesIn(folder).flatMap((file) => importsOf(file));
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter((each) => !isAllowed(each))).toEqual([]);
});

test.each([
  ['config/a.ts', "import { b } from '../stream/b.ts';"],
  ['stream/a.ts', "import type {\n  B,\n} from '../server/b.ts';"],
  ['stream/a.ts', "import 'node:fs';"],
  ['server/a.ts', "await import('../client/b.ts')"],
  ['client/A.svelte', "import { b } from '../server/b.ts';"],
])('%s may not have %j', (file, source) => {
  expect(importsOf(file, source).map(isAllowed)).toEqual([false]);
});

test('one machine alone runs no code of the lab', () => {
  const importers = sourcesIn('server').filter((file) =>
    importsOf(file).some(({ target }) => /^(server\/lab\/|@nats-io)/.test(target)),
  );
  expect(importers.filter((file) => !file.startsWith('server/lab/'))).toEqual([
    'server/cli/lab.ts',
    'server/cli/serve.ts',
    'server/doctor/lab.ts',
  ]);
});

test('the parts of stream that the console loads use nothing of Node', () => {
  const loaded = new Set(sourcesIn('client'));
  for (const file of loaded) {
    for (const { target, onlyTypes } of importsOf(file))
      if (target.startsWith('stream/') && !onlyTypes) loaded.add(target);
  }
  expect(loaded).toContain('stream/report.ts');
  expect(
    [...loaded].filter((file) => /\b(Buffer|process)\./.test(readFileSync(path.join(ROOT, file), 'utf8'))),
  ).toEqual([]);
});
