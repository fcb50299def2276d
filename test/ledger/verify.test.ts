import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Identity } from '../../src/ledger/identity';
import type { Entry } from '../../src/ledger/record';
import { verify } from '../../src/ledger/verify';
import { tempFolder } from '../support/sandbox';
import { entry, textOfSize } from './support/entries';
import { Site } from './support/site';

type Signer = (number: number, fields?: Partial<Entry>) => Entry;

test('a sound ledger of several pages passes, unknown verbs included', async () => {
  const signed = await newSigner();
  const root = signed(1, { verb: 'knot.untied' });
  const rest = Array.from({ length: 1100 }, (_, n) => signed(n + 2, { caused_by: [root.hash] }));
  const site = new Site();
  await site.fill([root, ...rest]);
  expect(await verify(await site.read())).toEqual({ records: 1101, faults: [] });
});

test.each<[string, (signed: Signer) => Entry]>([
  ['does not match its hash', (signed) => ({ ...signed(9), role: 'agent' })],
  ['has a patch that does not match', (signed) => ({ ...signed(9), patch: { text: 'Forged' } })],
  ['has a signature that is not valid', (signed) => ({ ...signed(9), time: 10 })],
  ['the key of another home', (signed) => signed(9, { actor: 'owner@elsewhere' })],
  ['which is not in the ledger', (signed) => signed(9, { caused_by: [signed(8).hash] })],
  ['is not later than its cause', (signed) => signed(4, { caused_by: [signed(5).hash] })],
])('a record is named with "%s"', async (fault, forge) => {
  const signed = await newSigner();
  const forged = forge(signed);
  const site = new Site();
  await site.fill([signed(5), forged]);
  const { faults } = await verify(await site.read());
  expect(faults).toEqual([expect.stringMatching(`^Record ${forged.hash} .*${fault}`)]);
});

test('a lost patch is named by its file and by its record', async () => {
  const large = (await newSigner())(1, { patch: textOfSize(10_000) });
  const site = new Site();
  await site.fill([large]);
  rmSync(site.patchFile(large));
  expect((await verify(await site.read())).faults).toEqual([
    expect.stringContaining(site.patchFile(large)),
    `Record ${large.hash} has lost its patch.`,
  ]);
});

async function newSigner(): Promise<Signer> {
  const identity = await Identity.load(tempFolder());
  return (number, fields) => {
    const unsigned = entry(number, { key: identity.key, ...fields });
    return { ...unsigned, signature: identity.sign(unsigned) };
  };
}
