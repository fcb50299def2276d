// One bot's discord.js. It has a thread of its own because loading it replaces the dispatcher behind
// everybody's `fetch`, and because only ending the thread surely ends a client.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../common/errors';
import type { Call, Reply, WorkerOptions } from '../protocol';
import { perform } from './perform';
import { Session } from './session';

const post = (reply: Reply): void => parentPort?.postMessage(reply);
const session = new Session(workerData as WorkerOptions, post);

parentPort?.on('message', ({ id, request }: Call) => {
  void perform(session.rest, request, post).then((outcome) => {
    post({ type: 'outcome', id, outcome });
  });
});
session.logIn().catch((error: unknown) => post({ type: 'broken', cause: messageOf(error) }));
