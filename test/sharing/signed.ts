import { Identity } from '../../src/ledger/identity';
import type { Entry } from '../../src/ledger/record';
import { entry } from '../ledger/support/entries';
import { tempFolder } from '../support/sandbox';

export type Signer = typeof entry;

/** Like `entry`, with the true signatures of a new home. */
export async function newSigner(): Promise<Signer> {
  const identity = await Identity.load(tempFolder());
  return (number, fields): Entry => {
    const unsigned = entry(number, { ...fields, key: identity.key });
    return { ...unsigned, signature: identity.sign(unsigned) };
  };
}
