/** The package's own files, found in the same way from the sources and from `dist/`. */
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const MANIFEST = require.resolve('stepwatch/package.json');

export const VERSION: string = require(MANIFEST).version;

export const CONSOLE_FOLDER = path.join(path.dirname(MANIFEST), 'dist', 'client');
