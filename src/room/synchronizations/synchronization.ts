import type { Interaction } from '../../ledger/record';
import type { WholeRoom } from '../whole-room';

/**
 * Reacts to a record that this home has just put on disk, with an effect or another record. It
 * never sees records that are replayed, or that another home signed.
 */
export type Synchronization = (record: Interaction, room: WholeRoom) => void | Promise<void>;
