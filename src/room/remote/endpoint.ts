import { randomBytes } from 'node:crypto';
import { readFileSync, rmdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { chooseAddress, SOCKET_NAME } from '../../agents/socket-address';
import { attempt } from '../../common/attempt';
import { replaceFile } from '../../ledger/sqlite/files';

const BORROWED = 'quipu-room-';

const endpointSchema = z.object({
  address: z.string(),
  /** Proves a client to the holder. */
  secret: z.string(),
  /** Proves the holder to a client. */
  countersign: z.string(),
});

/** How to reach the holder of a room. Each holder makes its own. */
export type Endpoint = z.infer<typeof endpointSchema>;

/** `storage` is the room's folder in Quipu's home, which is private to the user. */
export function newEndpoint(storage: string): Endpoint {
  const { address } = chooseAddress(storage, BORROWED);
  return { address, secret: token(), countersign: token() };
}

export function publishEndpoint(storage: string, endpoint: Endpoint): void {
  replaceFile(endpointFile(storage), JSON.stringify(endpoint));
}

/** It may be a dead holder's. Only the lease says whether the room is held. */
export function readEndpoint(storage: string): Endpoint | undefined {
  return attempt(() =>
    endpointSchema.parse(JSON.parse(readFileSync(endpointFile(storage), 'utf8'))),
  );
}

/** Removes what a holder has left. Only the process that has the lease may call this. */
export function clearEndpoint(storage: string, endpoint = readEndpoint(storage)): void {
  rmSync(endpointFile(storage), { force: true });
  rmSync(path.join(storage, SOCKET_NAME), { force: true });
  const folder = path.dirname(endpoint?.address ?? '');
  if (folder !== storage && path.basename(folder).startsWith(BORROWED)) {
    try {
      rmSync(path.join(folder, SOCKET_NAME), { force: true });
      rmdirSync(folder);
    } catch {
      // The system has cleaned its temporary folder since, and the name may be another user's now.
    }
  }
}

export function endpointFile(storage: string): string {
  return path.join(storage, 'endpoint.json');
}

function token(): string {
  return randomBytes(32).toString('hex');
}
