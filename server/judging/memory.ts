/** The judges' cache and their spending, as files in the data folder, so that the monitor and the commands share them. */
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Memory } from '../../judges/model.ts';
import { NO_USAGE, totalUsage, type Usage } from '../../stream/verdicts.ts';
import { writeWhole } from '../files/write.ts';

/** A folder that cannot be written costs the cache and the record, never a verdict. */
export function memoryIn(dataFolder: string, usesCache: boolean): Memory {
  const entryOf = (hash: string): string => path.join(dataFolder, 'cache', 'replies', hash.slice(0, 2), hash);
  let today = { file: '', spent: NO_USAGE };

  function ledger(): typeof today {
    const file = path.join(dataFolder, 'spending', `${new Date().toISOString().slice(0, 10)}.tsv`);
    if (file !== today.file) today = { file, spent: spentIn(file) };
    return today;
  }

  return {
    recall: async (hash) => (usesCache ? readFile(entryOf(hash), 'utf8').catch(() => null) : null),
    keep: (hash, reply) => writeWhole(entryOf(hash), reply).catch(() => {}),
    spentToday: () => ledger().spent,
    spend(usage) {
      const { file, spent } = ledger();
      today.spent = totalUsage([spent, usage]);
      try {
        mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
        appendFileSync(file, `${usage.inputTokens}\t${usage.outputTokens}\t${usage.cost}\n`);
      } catch {}
    },
  };
}

function spentIn(file: string): Usage {
  try {
    const rows = readFileSync(file, 'utf8')
      .split('\n')
      .map((line) => line.split('\t').map((cell) => Number(cell) || 0));
    return totalUsage(
      rows.map(([inputTokens = 0, outputTokens = 0, cost = 0]) => ({ inputTokens, outputTokens, cost })),
    );
  } catch {
    return NO_USAGE;
  }
}
