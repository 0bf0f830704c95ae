/** Imports a folder that a browser has sent. Each field of the form is a file, and its name the file's path. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beside } from '../../files/read.ts';
import { writeWhole } from '../../files/write.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { messageOf, Problem } from '../../problem.ts';
import type { StoredGraph } from '../../store/graph-store.ts';
import { importGraph } from './import.ts';
import type { ImportReport } from './tidy.ts';

export async function importUpload(
  { graphs, workshop, eyes }: Monitor,
  form: FormData,
): Promise<{ stored: StoredGraph; report: ImportReport }> {
  const scratch = await mkdtemp(path.join(tmpdir(), 'stepwatch-import-'));
  // The user knows the files by their own paths.
  const asSent = (text: string): string => text.replaceAll(scratch + path.sep, '');
  try {
    const folder = await unpack(form, scratch);
    const { graph, report } = await importGraph(path.join(scratch, folder), eyes);
    const kept = await graphs.withStoredPictures(graph);
    const stored = await workshop.revise(graphs.freeName(folder), () => ({
      graph: kept,
      note: `Imported from ${report.format}`,
    }));
    return {
      stored,
      report: JSON.parse(
        JSON.stringify(report, (_, value) => (typeof value === 'string' ? asSent(value) : value)),
      ),
    };
  } catch (error) {
    throw error instanceof Problem ? new Problem(error.code, asSent(messageOf(error))) : error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Returns the name of the folder that holds the files. */
async function unpack(form: FormData, scratch: string): Promise<string> {
  const folders = new Set<string>();
  for (const [name, file] of form) {
    const target = beside(path.join(scratch, 'form'), name);
    const [folder, inside] = path.relative(scratch, target ?? scratch).split(path.sep);
    if (!target || !folder || !inside || typeof file === 'string')
      throw new Problem('invalid', `The field "${name}" is no file in a folder`, 'Name each as FOLDER/PATH');
    await writeWhole(target, new Uint8Array(await file.arrayBuffer()));
    folders.add(folder);
  }
  const [folder, ...others] = folders;
  if (!folder || others.length > 0) throw new Problem('invalid', 'Send the files of one folder');
  return folder;
}
