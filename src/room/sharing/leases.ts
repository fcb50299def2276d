import type { Leases } from '../../ledger/postgres/leases';
import type { Call } from './thread';

/** The database's leases. Each call rejects while the room is not connected to it. */
export type SharedLeases = Pick<Leases, keyof Leases>;

export function leasesOver(call: Call): SharedLeases {
  return {
    take: (...args) => call('takeLease', ...args),
    renew: (...args) => call('renewLease', ...args),
    release: (...args) => call('releaseLease', ...args),
    finish: (...args) => call('finishLease', ...args),
  };
}
