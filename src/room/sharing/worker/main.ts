import { parentPort } from 'node:worker_threads';
import type { Reply, Request } from '../protocol';
import { Database } from './database';
import { faultOf } from './fault';

const database = new Database(reply);

async function answer({ id, method, args }: Request<keyof Database>): Promise<void> {
  try {
    const call = database[method].bind(database) as (...args: unknown[]) => unknown;
    reply({ type: 'answer', id, value: await call(...args) });
  } catch (error) {
    reply({ type: 'failure', id, fault: faultOf(error) });
  }
}

function reply(message: Reply): void {
  parentPort?.postMessage(message);
}

parentPort?.on('message', (request: Request<keyof Database>) => void answer(request));
