import { TLSSocket } from 'node:tls';
import { parseAddress, type Address } from '../../../ledger/postgres/address';
import { connect } from '../../../ledger/postgres/connect';
import { explain } from '../../../ledger/postgres/failure';
import type { Probe } from '../views';

const THIS_MACHINE = /^(\/|localhost$|127(\.\d+){3}$|::1$)/;

/** Logs in and leaves again. It runs no statement. */
export async function probe(url: string): Promise<Probe> {
  const address = parseAddress(url);
  try {
    const client = await connect(address);
    const { stream } = client.connection;
    const protection = protectionOf(address, stream instanceof TLSSocket);
    client.end().catch(() => undefined);
    return { host: address.host, database: address.database, protection };
  } catch (error) {
    throw explain(error, address.secrets);
  }
}

function protectionOf(
  { host, sslMode, options }: Address,
  isEncrypted: boolean,
): Probe['protection'] {
  if (!isEncrypted) {
    return THIS_MACHINE.test(host) ? 'local' : 'none';
  }
  // `prefer` and `allow` would go on without TLS, so a check that they make proves nothing later.
  const insists = sslMode !== 'prefer' && sslMode !== 'allow';
  return sslMode === 'verify-full' || (insists && options.sslrootcert) ? 'verified' : 'encrypted';
}
