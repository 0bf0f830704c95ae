/** The package's own files, found in the same way from the sources and from `dist/`. */
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const MANIFEST = require.resolve('stepwatch/package.json');

export const VERSION: string = require(MANIFEST).version;

const DIST = path.join(path.dirname(MANIFEST), 'dist');

export const CONSOLE_FOLDER = path.join(DIST, 'client');

export const EYES_PROGRAM = path.join(DIST, 'server', 'eyes', 'worker.js');
