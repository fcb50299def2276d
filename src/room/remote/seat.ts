import type { RoomClient } from '../client';
import type { Party } from './party';

/** One process's place in a room, for as long as the holder stays the same. */
export interface Seat extends RoomClient {
  readonly holder: Party;
  /** Undefined unless this process is the holder. */
  readonly clients: Party[] | undefined;
  /** Whether it takes commands. It stops doing so a while before `lost`, if the holder can say so. */
  readonly isOpen: boolean;
  /** Resolves when the connection to the holder has ended. The holder's own never does. */
  readonly lost: Promise<unknown>;
}
