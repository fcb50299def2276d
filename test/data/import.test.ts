import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Entry } from '../../src/ledger/record';
import { verify } from '../../src/ledger/verify';
import { readStoredLedger } from '../../src/room/data/stored-ledger';
import { Site } from '../support/room';
import { entriesIn, exportOf, importInto, jsonLines, Signer } from './support';

const faultsIn = async (site: Site) => (await readStoredLedger(site.options, verify)).faults;

async function withoutImports(site: Site): Promise<Entry[]> {
  return entriesIn(await exportOf(site)).filter(({ verb }) => verb !== 'ledger.imported');
}

describe('an import', () => {
  test('adds what is new, once, and is itself recorded', async () => {
    const site = new Site();
    const room = await site.open();
    const entries = (await Signer.of()).chain(5);

    expect(await importInto(room, jsonLines(entries.slice(0, 2)))).toMatchObject({ added: 2 });
    expect(await importInto(room, jsonLines(entries.slice(2, 3)))).toMatchObject({ added: 1 });
    const twice = jsonLines([...entries, ...entries]);
    expect(await importInto(room, twice)).toMatchObject({ records: 5, added: 2 });
    const before = await exportOf(site);
    expect(await importInto(room, twice)).toMatchObject({ records: 5, added: 0 });
    expect(await importInto(room, before)).toMatchObject({ records: 8, added: 0 });

    expect(await exportOf(site)).toBe(before);
    expect(await withoutImports(site)).toEqual(entries);
    const imports = entriesIn(before).filter(({ verb }) => verb === 'ledger.imported');
    expect(imports.map(({ patch }) => patch)).toEqual(
      [2, 1, 2].map((added) => ({ name: 'backup.jsonl', added })),
    );
    expect(await faultsIn(site)).toEqual([]);
    expect(readdirSync(path.join(site.ledgerFolder, '..', 'scratch'))).toEqual([]);
  });

  test.each<[string, (text: string) => string | Buffer]>([
    ['lines in reverse', (text) => jsonLines(entriesIn(text).reverse())],
    ['CRLF and a byte order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['blank lines and no last newline', (text) => `\n${text.replaceAll('\n', '\n \n').trim()}`],
    [
      'the fields of another store',
      (text) => jsonLines(entriesIn(text).map((each, seq) => ({ ...each, seq, imported: false }))),
    ],
  ])('takes %s', async (_, rewrite) => {
    const site = new Site();
    const entries = (await Signer.of()).chain(600);
    await importInto(await site.open(), rewrite(jsonLines(entries)));
    expect(await withoutImports(site)).toEqual(entries);
  });

  test('keeps unknown verbs, versions and fields, and large patches', async () => {
    const site = new Site();
    const signer = await Signer.of();
    const entries = [
      signer.sign({ verb: 'tool.teleported' }),
      { ...signer.sign({ v: 7 }), witness: { by: 'a later version' } },
      signer.sign({ patch: { status: 'long '.repeat(100_000) } }),
    ];
    await importInto(await site.open(), jsonLines(entries));
    expect(await withoutImports(site)).toEqual(entries);
  });

  test('takes the earlier time of a known record, on which other lines rest', async () => {
    const site = new Site();
    const room = await site.open();
    const signer = await Signer.of();
    const same = { artifact: 'status:x', patch: { status: 'same' } };
    await importInto(room, jsonLines([signer.sign({ ...same, time: 9000 })]));
    const earlier = signer.sign({ ...same, time: 10 });
    const effect = signer.sign({ caused_by: [earlier.hash], time: 20 });

    expect(await importInto(room, jsonLines([effect, earlier]))).toMatchObject({ added: 1 });
    expect(await faultsIn(site)).toEqual([]);
  });

  test('that is cancelled keeps a part with all its causes, which a rerun completes', async () => {
    const site = new Site();
    const room = await site.open();
    const entries = (await Signer.of()).chain(1200);
    const text = jsonLines(entries.toReversed());
    room.watchNews((news) => {
      if (news.type === 'importing' && news.id === 'first' && news.stage === 'adding') {
        void room.run({ type: 'cancelImport', id: news.id });
      }
    });

    await expect(importInto(room, text, 'first')).rejects.toThrow(
      'The import was cancelled. It had added 500 records. Import the file again for the rest.',
    );
    expect(await faultsIn(site)).toEqual([]);
    expect((await site.records()).at(-1).patch).toMatchObject({ added: 500, isPartial: true });
    expect(await importInto(room, text)).toMatchObject({ added: 700 });
    expect(await withoutImports(site)).toEqual(entries);
  });
});

describe('a bad file is refused whole, naming the line', () => {
  type Spoil = (good: Entry, signer: Signer, stranger: Signer) => unknown;
  const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

  test.each<[string, Spoil]>([
    ['is not JSON: an export has one JSON object on each line', () => 'hello'],
    ['is not JSON: it is cut short', (good) => JSON.stringify(good).slice(0, 90)],
    ['is not a record: an export has', (good) => [good]],
    ['is not a record: its "signature" is missing', (good) => ({ ...good, signature: undefined })],
    ['is not a record: its "patch" is missing', (good) => ({ ...good, patch: undefined })],
    ['is not a record: its "target.anchor"', (good) => ({ ...good, target: { artifact: 'a' } })],
    ['does not match its hash', (good) => ({ ...good, role: 'agent' })],
    ['has a patch that does not match its hash', (good) => ({ ...good, patch: { status: '!' } })],
    ['has a signature that is not valid', (good) => ({ ...good, time: good.time + 1 })],
    ['is signed by the key of another home', ({ actor }, _, stranger) => stranger.sign({ actor })],
    [
      'is caused by aaaaaaaaaa, which is neither in the file nor in the ledger',
      (_, signer) => signer.sign({ caused_by: ['a'.repeat(64)] }),
    ],
    [
      'is not later than its cause',
      ({ hash, time }, signer) => signer.sign({ caused_by: [hash], time }),
    ],
    ['has a name that is not valid text', (_, signer) => signer.sign({ channel: 'a\0b' })],
    ['is dated more than a day ahead', (_, signer) => signer.sign({ time: 1e300 })],
    ['is dated before 1970', (_, signer) => signer.sign({ time: -1 })],
    ['nested more than 100 deep', (good) => ({ ...good, more: JSON.parse(nested(101)) })],
    ['nested too deeply', (_, signer) => signer.sign({ patch: JSON.parse(nested(1500)) })],
    ['more than 5,000,000 values', () => `[${'{},'.repeat(3_000_000)}0]`],
    [
      'has a patch that cannot be hashed',
      (good) => JSON.stringify({ ...good, patch: 0 }).replace('"patch":0', '"patch":1e999'),
    ],
    ['is longer than 64 MB', () => 'x'.repeat(65 * 1024 * 1024)],
  ])('that %s', async (fault, spoil) => {
    const site = new Site();
    const signer = await Signer.of();
    const entries = signer.chain(502);
    const bad = spoil(entries[500], signer, await Signer.of());
    const line = typeof bad === 'string' ? bad : JSON.stringify(bad);
    const text = `${jsonLines(entries.slice(0, 501))}\n${line}\n${jsonLines(entries.slice(501))}`;

    const message = await importInto(await site.open(), text).catch((error) => error.message);

    expect(message).toMatch(/^Line 503 .*\. Nothing was imported\.$/);
    expect(message).toContain(fault);
    expect(await exportOf(site)).toBe('');
  });
});
