import type { Command } from 'commander';
import { locate } from '../../stream/screens/matcher.ts';
import { decodePicture, readPictureFile } from '../capture/decode.ts';
import { loadGraph } from '../files/graph-file.ts';
import { withOptions } from './options.ts';
import { printJson, speaker } from './terminal.ts';

export function addGraph(program: Command): void {
  const command = program
    .command('graph')
    .description('work with graph files')
    .command('locate')
    .description('say which state of a graph each screenshot shows')
    .argument('<graph>', 'a graph file')
    .argument('<image...>', 'PNG, JPEG or WebP screenshots');
  withOptions(command, 'json').action(async (file: string, images: string[], flags: { json?: boolean }) => {
    const { states } = await loadGraph(file);
    const found: { image: string; state: string | null }[] = [];
    for (const image of images) {
      const { print } = await decodePicture(await readPictureFile(image), image);
      found.push({ image, state: print.quality === 'readable' ? locate(print, states).state : null });
    }
    if (flags.json) printJson(found);
    else speaker(false)(...found.map(({ image, state }) => `${image}: ${state ?? '(no state)'}`));
  });
}
