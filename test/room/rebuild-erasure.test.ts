import { expect, it } from 'vitest';
import { Erasures } from '../../src/ledger/erasures';
import { readHistory } from '../../src/ledger/files/read-history';
import { Identity } from '../../src/ledger/identity';
import { readPage } from '../../src/ledger/pages';
import type { Entry } from '../../src/ledger/record';
import { verify } from '../../src/ledger/verify';
import { Site as StoreSite } from '../ledger/support/site';
import { filesHolding, SECRET } from '../support/erasure';
import { lines, put, replace, Workshop } from '../support/files';
import { until } from '../support/room';

async function entriesOf({ site }: Workshop): Promise<Entry[]> {
  const entries = await (await new StoreSite(site.ledgerFolder).read()).query({ limit: 9999 });
  return entries.map((entry) => ({ ...entry, seq: undefined }));
}

it('after erasures, views are the same live, reopened and from records in any order', async () => {
  const shop = await new Workshop({ 'f.txt': lines('a b c') }).open();
  const { room, ada, site } = shop;
  await ada.ask(`say hunter2 ${SECRET}`, put('f.txt', lines(`a ${SECRET} c`)));
  await shop.save('f.txt', lines('a B c'));
  const whole = await entriesOf(shop);
  for (const text of ['hunter2', SECRET]) {
    await room.run({ type: 'erase', target: { text }, place: 'panel' });
  }
  await ada.ask(replace('f.txt', 'c', 'C'));
  await until(() => ada.endings.at(-1).fileCount === 1);
  for (const { scope } of [ada, shop.bo]) {
    await room.run({ type: 'closeAgent', scope, place: 'panel' });
  }
  const [rows, view] = [JSON.stringify(ada.rows), JSON.stringify(ada.view)];
  expect(ada.story).toContain('reply: [erased] [erased]');

  await shop.reopen();
  expect(JSON.stringify(shop.ada.rows)).toBe(rows);
  expect(JSON.stringify(shop.ada.view)).toBe(view);

  // With the records from before the erasures among them, as from an earlier export.
  const entries = [...whole, ...(await entriesOf(shop))];
  const { home } = await Identity.load(site.home);
  for (let digit = 0; digit < 3; digit++) {
    const place = new StoreSite();
    const store = await place.open();
    const erasures = new Erasures(store, home);
    const key = ({ hash }: Entry) => hash.slice(digit);
    const shuffled = entries.toSorted((a, b) => key(a).localeCompare(key(b)));
    while (shuffled.length > 0) {
      await store.append(shuffled.splice(0, 15));
      await erasures.finish();
    }
    expect(JSON.stringify((await readPage(store, ada.scope)).rows)).toBe(rows);
    const { current } = await readHistory(store, 'f.txt', home);
    expect(current.content.lines.join('')).toBe(lines('a B C'));
    expect((await verify(store)).faults).toEqual([]);
    expect(filesHolding(place.directory)).toEqual([]);
  }
});
