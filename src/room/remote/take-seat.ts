import { setTimeout as sleep } from 'node:timers/promises';
import { LeaseHeldError } from '../../ledger/sqlite/lease';
import { roomStorage } from '../home';
import type { HoldingOptions } from '../open-room';
import { connectToHolder } from './connection';
import { readEndpoint } from './endpoint';
import { holdRoom } from './hold';
import { HolderError } from './holder-error';
import type { Party } from './party';
import type { Seat } from './seat';

const PAUSE_MS = 100;

export interface Attempt {
  /** How long a holder may take to answer. It does not while it opens or closes the room. */
  patienceMs: number;
  signal: AbortSignal;
}

/** Becomes a client of the room's holder, or else the holder. The lease decides every race. */
export async function takeSeat(
  options: HoldingOptions,
  party: Party,
  { patienceMs, signal }: Attempt,
): Promise<Seat> {
  const storage = roomStorage(options.home, options.folder);
  const timeout = AbortSignal.timeout(patienceMs);
  const waiting = AbortSignal.any([signal, timeout]);
  for (;;) {
    const endpoint = waiting.aborted ? undefined : readEndpoint(storage);
    const seat = endpoint && (await connectToHolder(endpoint, options, party, waiting));
    if (seat) {
      return seat;
    }
    signal.throwIfAborted();
    try {
      return await holdRoom(options, party);
    } catch (error) {
      if (!(error instanceof LeaseHeldError)) {
        throw error;
      }
      if (timeout.aborted) {
        throw new HolderError(
          `This room is held by ${error.holder}, which does not answer. ` +
            'If it is suspended, resume it. Otherwise end it.',
        );
      }
    }
    await sleep(PAUSE_MS);
  }
}
