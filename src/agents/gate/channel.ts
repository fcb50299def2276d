import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import * as z from 'zod';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { LineSplitter } from '../acp/lines';
import { MAX_MESSAGE_MB } from '../acp/wire';
import { chooseAddress } from '../socket-address';

const letterSchema = z.object({ token: z.string(), message: z.string() });

/** Where hooks reach the process that launched their agent. Only the token's holders are heard. */
export interface Channel {
  address: string;
  token: string;
  close(): Promise<void>;
}

/** Answers with one line for the hook to print. `signal` aborts when the hook no longer waits. */
type Responder = (message: string, signal: AbortSignal) => Promise<string>;

/** `folder` must be private to the user. */
export async function openChannel(folder: string, log: Log, respond: Responder): Promise<Channel> {
  const token = randomBytes(32).toString('hex');
  const { address, borrowed } = chooseAddress(folder, 'quipu-gate-');
  const sockets = new Set<Socket>();

  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    serve(socket, token, respond).catch((error: unknown) => {
      log.warn(`A gate hook was turned away, which denies its call: ${messageOf(error)}`);
      socket.destroy();
    });
  });
  await once(server.listen(address), 'listening');

  return {
    address,
    token,
    close: async () => {
      sockets.forEach((socket) => socket.destroy());
      await once(server.close(), 'close');
      if (borrowed) {
        await rm(borrowed, { recursive: true, force: true });
      }
    },
  };
}

async function serve(socket: Socket, token: string, respond: Responder): Promise<void> {
  const waiting = new AbortController();
  socket.on('close', () => waiting.abort());
  const letter = letterSchema.parse(JSON.parse(await firstLine(socket)));
  const [given, expected] = [Buffer.from(letter.token), Buffer.from(token)];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw new Error('Its token is wrong.');
  }
  socket.end(`${await respond(letter.message, waiting.signal)}\n`);
}

/** Goes on reading afterwards, since only a flowing socket notices that its peer has gone. */
function firstLine(socket: Socket): Promise<string> {
  const lines = new LineSplitter(MAX_MESSAGE_MB * 1024 * 1024);
  return new Promise((resolve, reject) => {
    socket.on('error', reject);
    socket.on('close', () => reject(new Error('It hung up.')));
    socket.on('data', (chunk: Buffer) => {
      try {
        const [line] = lines.push(chunk);
        if (line !== undefined) {
          resolve(line);
        }
      } catch {
        reject(new Error(`Its message is larger than ${MAX_MESSAGE_MB} MB.`));
      }
    });
  });
}
