/** The program of the thread in `thread.ts`. */
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { createEyes } from './eyes.ts';

createBirpc(createEyes(workerData.dataFolder), {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
});
