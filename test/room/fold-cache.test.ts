import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { writePast } from '../../bench/ledger/past/write-past';
import { Identity } from '../../src/ledger/identity';
import { readBuildFacts } from '../../src/room/build-facts';
import { foundSharedRoom, joinSharedRoom } from '../../src/room/members/joining';
import { openLedger, openRoomOn } from '../../src/room/open-room';
import { CacheFile } from '../../src/room/opening/cache-file';
import { seededRandom } from '../ledger/support/entries';
import { flipByte } from '../ledger/support/site';
import { Desk, stepsFor } from '../support/cached-room';
import { filesHolding, SECRET } from '../support/erasure';
import { forge, Peer, SHARED_ROOM, shuffled } from '../support/peers';
import { Site, viewOf } from '../support/room';
import { DIST } from '../support/sandbox';

const SEEDS = (process.env.CACHE_SEEDS ?? '1,2').split(',').map(Number);
const ROUNDS = 6;
const STEPS_PER_ROUND = 8;

describe('the cache of folds', () => {
  it.each(SEEDS)('changes no view, whatever has happened since (seed %i)', async (seed) => {
    const other = await Desk.open();
    for (const body of ['One', 'Two', 'Three']) {
      await other.converse();
      await other.room.run({ type: 'addNote', body });
    }
    const desk = await Desk.open();
    const random = seededRandom(seed);
    const steps = stepsFor(desk, shuffled(await other.entries(), seed), random);

    for (let round = 0; round < ROUNDS; round++) {
      await desk.reopen();
      for (let step = 0; step < STEPS_PER_ROUND; step++) {
        await steps[Math.floor(random() * steps.length)]();
      }
      await desk.expectNoDifference();
    }
  });

  it('follows a record that an import dates earlier, and one that is made here after all', async () => {
    const desk = await Desk.open();
    const scope = await desk.converse();
    const identity = await Identity.load(desk.site.home);
    const rule = {
      artifact: 'rule:1',
      verb: 'rule.remembered',
      patch: { rule: 'Bash(ls)' },
    } as const;
    await desk.ledger.admit([forge(identity, rule)]);

    await desk.reopen();
    await desk.write(rule.artifact, rule);
    expect(await desk.expectNoDifference()).toContain('Bash(ls)');

    await desk.reopen();
    const opened = (await desk.entries()).find(({ channel }) => channel === scope);
    const earlier = { hash: opened.hash, time: 1234567 };
    await desk.ledger.admit([{ ...opened, ...earlier, signature: identity.sign(earlier) }]);
    expect(await desk.expectNoDifference()).toContain('1234567');
  });

  it('follows the roster, by which an import turns out to be a member’s', async () => {
    const bob = await Peer.open('Bob');
    await bob.room.run({ type: 'addAgent', details: { name: 'Newt', type: 'scripted' } });
    await bob.room.run({ type: 'addNote', body: 'From Bob' });
    const desk = await Desk.open();
    await desk.ledger.admit(await bob.entries());
    await foundSharedRoom(desk.ledger, SHARED_ROOM, 'Ann');
    const { room, founder, founding } = desk.ledger.members.roster;
    await joinSharedRoom(bob.ledger, { room, founder, founding }, 'Bob');
    await desk.ledger.receive(await bob.entries());
    await desk.reopen();
    expect(viewOf(desk.room).formerAgents).toMatchObject([{ name: 'Newt' }]);

    await desk.room.run({ type: 'admitMember', home: bob.home, name: 'Bob' });

    expect(JSON.parse(await desk.expectNoDifference())[0].formerAgents).toEqual([]);
  });

  it('keeps no erased text, not even if it was being written meanwhile', async () => {
    const desk = await Desk.open();
    await desk.converse(undefined, SECRET);
    await desk.room.run({ type: 'addNote', body: SECRET });
    await desk.reopen();
    expect(readFileSync(desk.cache, 'utf8')).toContain(SECRET);
    const overtaken = await CacheFile.open(desk.cache, 'label');

    await desk.room.run({ type: 'erase', target: { text: SECRET }, place: 'panel' });
    await overtaken.write(SECRET);
    await overtaken.close();

    expect(filesHolding(desk.site.home)).toEqual([]);
    await desk.room.close();
    expect(existsSync(desk.cache)).toBe(true);
    expect(filesHolding(desk.site.home)).toEqual([]);
  });

  it('is ignored if it is damaged, of another build or of another ledger', async () => {
    const desk = await Desk.open();
    await desk.converse();
    await desk.reopen();
    const truth = await desk.shownAfterCrash({ withCache: false });
    const [firstLine, sound] = readFileSync(desk.cache, 'utf8').split('\n');
    const label = firstLine.replace(/ \d+$/, '');
    const lie = sound.replace('Greetings', 'Untruth');
    const put = (label: string, body: string): void =>
      writeFileSync(desk.cache, `${label} ${crc32(body)}\n${body}`);
    put(label, lie);
    expect(await desk.shownAfterCrash({ withCache: true })).toContain('Untruth');

    const mishaps = [
      () => put(label.replace(/^quipu \S+/, 'quipu another'), lie),
      () => put(label, lie.replace(/"seq":\d+/, '"seq":1')),
      () => writeFileSync(desk.cache, `${firstLine}\n${sound.slice(0, -9)}`),
      () => flipByte(desk.cache, 'Greetings'),
      () => {
        rmSync(desk.cache);
        mkdirSync(desk.cache);
      },
    ];
    for (const mishap of mishaps) {
      put(label, sound);
      mishap();
      expect(await desk.shownAfterCrash({ withCache: true })).toBe(truth);
    }
  });

  it('is not shared by two builds of one version', async () => {
    const desk = await Desk.open();
    await desk.reopen();
    const { source } = await readBuildFacts(DIST);
    expect(readFileSync(desk.cache, 'utf8')).toContain(`quipu ${source} `);
  });

  it('spares an opening the erasures, and still keeps the same words apart from erased ones', async () => {
    const desk = await Desk.open();
    const say = (): Promise<string> =>
      desk.write('status:ada', { verb: 'status.set', patch: { status: SECRET } });
    const hash = await say();
    await desk.room.run({ type: 'erase', target: { hash }, place: 'panel' });
    await desk.room.close();

    const ledger = (desk.ledger = await openLedger(desk.site.options));
    const queries = vi.spyOn(ledger.store.raw, 'query');
    const room = await openRoomOn(ledger, { ...desk.site.options, cachesFrom: 0 });
    onTestFinished(() => room.close());

    expect(queries.mock.calls.flatMap(([{ verbs }]) => verbs)).not.toContain('record.erased');
    expect(await say()).not.toBe(hash);
  });

  it('does not take an erasure for done that only memory had', async () => {
    const desk = await Desk.open();
    await desk.converse(undefined, SECRET);
    await desk.reopen();
    const obstacle = path.join(desk.site.ledgerFolder, 'ledger.sqlite.draft');
    mkdirSync(obstacle);
    const erasure = desk.room.run({ type: 'erase', target: { text: SECRET }, place: 'panel' });
    await expect(erasure).rejects.toThrow('not finished');
    await desk.room.close();
    rmSync(obstacle, { recursive: true });

    await desk.reopen();

    expect(filesHolding(desk.site.home)).toEqual([]);
  });

  it('lets an opening carry out an erasure whose record has arrived since', async () => {
    const other = await Desk.open();
    const hash = await other.write('status:ada', { verb: 'status.set', patch: { status: SECRET } });
    const whole = await other.ledger.store.get([hash]);
    await other.room.run({ type: 'erase', target: { hash }, place: 'panel' });
    const desk = await Desk.open();
    await desk.ledger.admit((await other.entries()).filter(({ verb }) => verb === 'record.erased'));
    await desk.reopen();
    await desk.ledger.admit(whole.map((entry) => ({ ...entry, patch: null })));

    await desk.reopen();

    expect(await desk.ledger.store.get([hash])).toMatchObject([{ erased: { remains: {} } }]);
  });

  it('lets a room of thousands of records open without reading the old ones', async () => {
    const site = new Site();
    await writePast(site.options, 4000);
    const uncached = await site.open();
    const view = JSON.stringify(viewOf(uncached));
    await uncached.close();

    const ledger = await openLedger(site.options);
    const queries = vi.spyOn(ledger.store.raw, 'query');
    const room = await openRoomOn(ledger, site.options);
    onTestFinished(() => room.close());

    expect(JSON.stringify(viewOf(room))).toBe(view);
    const answers = await Promise.all(queries.mock.results.map(({ value }) => value));
    expect(answers.flat().map(({ seq }) => seq)).toEqual([await ledger.store.count()]);
  });
});
