import type { Graph, Task } from '../../stream/graph/schema.ts';
import { mapTask } from '../../stream/graph/task.ts';
import { type KnownState, locate } from '../../stream/screens/matcher.ts';
import { ScreenMemory } from '../../stream/screens/memory.ts';
import { type Sight, unseen } from '../../stream/screens/sight.ts';
import type { Guide } from '../../stream/signals.ts';
import { messageOf } from '../problem.ts';
import { decodePicture } from './decode.ts';

/** A task with the fingerprints of its graph. */
export interface Assignment {
  graph: Graph;
  task: Task;
  states: KnownState[];
}

/** A guide serves one run, because it remembers that run's screens. */
export function createGuide(
  read: (picture: string) => Promise<Buffer>,
  assignment: Assignment | null,
): Guide {
  const memory = new ScreenMemory();
  let previous: Sight | null = null;

  async function look(picture: string): Promise<Sight> {
    const { size, print } = await decodePicture(await read(picture), picture);
    const match = assignment && print.quality === 'readable' ? locate(print, assignment.states) : null;
    return { picture, size, quality: print.quality, match, ...memory.identify(print) };
  }

  return {
    task: assignment && mapTask(assignment.graph, assignment.task),
    async recognise(shot) {
      if (!shot.picture) return unseen(shot);
      try {
        // Nearly every picture comes twice running: after one step and before the next.
        if (previous?.picture !== shot.picture) previous = await look(shot.picture);
        return previous;
      } catch (error) {
        return unseen(shot, messageOf(error));
      }
    },
  };
}
