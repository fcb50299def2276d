import { chmodSync, existsSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { blocksOf } from '../../src/ledger/files/blocks';
import { contentOf } from '../../src/ledger/files/content';
import { draftEdit } from '../../src/ledger/files/draft';
import { FileHistory } from '../../src/ledger/files/history';
import { planReversal } from '../../src/ledger/files/reversal';
import type { Part, Subject } from '../../src/room/review/commands';
import { lines, put, replace, Workshop } from '../support/files';
import type { Chat } from '../support/room';

const FILE = 'notes.txt';
const WORDS = 'one two three four five six';

/** The owner, looking at what one subject has changed. */
class Review {
  constructor(
    readonly shop: Workshop,
    readonly subject: Subject,
  ) {}

  static async ofTurn(shop: Workshop, chat: Chat, ...steps: string[]) {
    return new Review(shop, { turn: (await chat.ask(...steps)).turn });
  }

  list() {
    return this.shop.room.run({ type: 'listChanges', subject: this.subject });
  }

  async read(path = FILE) {
    const { subject } = this;
    return (await this.shop.room.run({ type: 'readChanges', subject, paths: [path] })).files[0];
  }

  async states() {
    return (await this.read()).blocks.map(({ state }) => state);
  }

  async block(index: number): Promise<Part[]> {
    return [{ path: FILE, hunks: (await this.read()).blocks[index].hunks }];
  }

  keep(parts?: Part[]) {
    return this.shop.room.run({ type: 'keepChanges', subject: this.subject, parts });
  }

  preview(direction: 'undo' | 'redo', parts?: Part[]) {
    return this.shop.room.run({ type: 'previewReversal', subject: this.subject, direction, parts });
  }

  /** Previews, and goes ahead with whatever can be done. */
  async reverse(direction: 'undo' | 'redo', parts?: Part[]) {
    const { subject } = this;
    const { token, stops } = await this.preview(direction, parts);
    const command = { subject, direction, parts, token };
    return { stops, ...(await this.shop.room.run({ type: 'reverseChanges', ...command })) };
  }
}

function openShop(files: Record<string, string | Buffer> = {}) {
  return new Workshop({ [FILE]: lines(WORDS), ...files }).open();
}

/** Ada changes the file to these words, and Bo then to those. */
async function adaThenBo(adas: string, bos?: string) {
  const shop = await openShop();
  const review = await Review.ofTurn(shop, shop.ada, put(FILE, lines(adas)));
  if (bos) {
    await shop.bo.ask(put(FILE, lines(bos)));
  }
  return { shop, review };
}

describe('what is shown', () => {
  test('a turn, a conversation and an agent each have their own files', async () => {
    const shop = await openShop();
    const { turn } = await shop.ada.ask(replace(FILE, 'two', 'TWO'), put('new.txt', 'new\n'));
    await shop.ada.ask(put('later.txt', 'later\n'), put('scrap.txt', 'x'), 'run rm scrap.txt');
    await shop.bo.ask(put('bo.txt', 'bo\n'));
    const agent = shop.ada.view.agents[0].id;
    const filesOf = async (subject: Subject) =>
      (await new Review(shop, subject).list()).files.map(({ path, change }) => `${change} ${path}`);

    const ofTurn = ['created new.txt', `modified ${FILE}`];
    expect(await filesOf({ turn })).toEqual(ofTurn);
    expect(await filesOf({ agent })).toEqual(['created later.txt', ...ofTurn]);
    expect(await filesOf({ scope: shop.bo.scope })).toEqual(['created bo.txt']);
    const { turns } = await shop.room.run({ type: 'listChangedTurns' });
    expect(turns.map(({ author }) => author)).toEqual(['Bo', 'Ada', 'Ada']);
    expect(turns[2]).toMatchObject({ turn, fileCount: 2 });
  });

  test('a block is a run of the net change, at the place to which later edits moved it', async () => {
    const shop = await openShop();
    const review = await Review.ofTurn(
      shop,
      shop.ada,
      put(FILE, lines('ONE TWO three oops five SIX')),
      put(FILE, lines('ONE 2 2.5 three four five SIX')),
    );
    await shop.bo.ask(replace(FILE, 'three', 'three\nbo'));

    const { before, blocks } = await review.read();
    expect(before).toBe(lines('one two three bo four five six'));
    expect(blocks).toMatchObject([
      { line: 1, lineCount: 3, added: 3, removed: 2, summary: 'ONE', others: [] },
      { line: 8, lineCount: 1, added: 1, removed: 1, summary: 'SIX' },
    ]);
    await review.reverse('undo', await review.block(0));
    expect(shop.read(FILE)).toBe(lines('one two three bo four five SIX'));
  });

  test('drafts in a conflict and overridden ones show as such, and are left alone', async () => {
    const shop = await openShop();
    await shop.ada.ask(`read ${FILE}`);
    await shop.bo.ask(replace(FILE, 'three', 'bo'));
    await shop.save(FILE, lines('mine two bo four five six'));
    const review = await Review.ofTurn(shop, shop.ada, put(FILE, lines('1 two 3 four 5 six')));
    const bos = new Review(shop, { scope: shop.bo.scope });

    expect((await review.read()).blocks).toMatchObject([
      { state: 'overridden', others: ['You'] },
      { state: 'conflict', others: ['Bo'] },
      { state: 'open' },
    ]);
    expect((await bos.read()).blocks).toMatchObject([{ state: 'conflict', others: ['Ada'] }]);
    const { stops } = await review.reverse('undo');
    expect(stops).toMatchObject([{ line: 3, reason: expect.stringMatching(/^Bo .* conflict/) }]);
    expect(shop.read(FILE)).toMatch(/^mine\ntwo\n(bo|3)\nfour\nfive\nsix\n$/);
  });

  test('a change that the command did not name has an uncertain author', async () => {
    const shop = await openShop({ 'fix.sh': `echo seven >> ${FILE}\n` });
    const review = await Review.ofTurn(shop, shop.ada, `read ${FILE}`, 'run sh fix.sh');

    expect((await review.list()).files).toMatchObject([{ path: FILE, isUncertain: true }]);
    expect((await review.read()).blocks).toMatchObject([{ isUncertain: true }]);
  });

  test('what is not the subject’s is refused by name', async () => {
    const { shop, review } = await adaThenBo('ONE two three four five six', 'ONE two 3');
    const bos = await new Review(shop, { scope: shop.bo.scope }).block(0);

    await expect(review.reverse('undo', bos)).rejects.toThrow(/hunk .* is not among these/);
    await expect(review.read('other.txt')).rejects.toThrow('other.txt is not among these');
    await expect(new Review(shop, { turn: 'turn:0' }).list()).rejects.toThrow('no turn turn:0');
    await expect(new Review(shop, { agent: 'cy' }).list()).rejects.toThrow('no agent cy');
  });
});

describe('undo', () => {
  test('previews, keeps later work, tells the agent, and is undone after a restart', async () => {
    const both = lines('ONE two bo four six');
    const { shop, review } = await adaThenBo('ONE two three four six', 'ONE two bo four six');
    const after = lines('one two bo four five six');
    expect(await review.preview('undo')).toMatchObject({
      files: [{ path: FILE, change: 'modified', blockCount: 2, now: both, after }],
      stops: [],
    });
    expect(shop.read(FILE)).toBe(both);

    const { parts, delays } = await review.reverse('undo');
    expect([shop.read(FILE), delays]).toEqual([after, []]);
    expect(await shop.notes()).toMatchObject([{ outcome: 'undone', path: FILE }]);

    await shop.reopen();
    expect(await review.states()).toEqual(['undone', 'undone']);
    await review.reverse('redo', parts);
    expect(shop.read(FILE)).toBe(both);
  });

  test('leaves what has been kept, unless it is named', async () => {
    const { shop, review } = await adaThenBo('ONE two three four five SIX');
    await review.keep(await review.block(0));
    await review.reverse('undo');
    expect(shop.read(FILE)).toBe(lines('ONE two three four five six'));
    expect(await review.states()).toEqual(['kept', 'undone']);

    await review.reverse('undo', await review.block(0));
    expect(shop.read(FILE)).toBe(lines(WORDS));
  });

  test('is refused if the file has changed since the preview', async () => {
    const { shop, review } = await adaThenBo('ONE two three four five six');
    const { token } = await review.preview('undo');
    shop.write(FILE, lines('ONE two three'));

    const command = { subject: review.subject, direction: 'undo' as const, token };
    await expect(shop.room.run({ type: 'reverseChanges', ...command })).rejects.toThrow(
      'Nothing was undone: a file has changed since the preview.',
    );
    expect(shop.read(FILE)).toBe(lines('ONE two three'));
  });

  test.each([
    ['has changed its line', 'ONE two 3 four five six', 'ONE two bo four five six'],
    [
      'has written among its lines',
      'ONE two three a b four five six',
      'ONE two three a bo b four five six',
    ],
    ['has rewritten the lines around its deletion', 'ONE two three five six', 'ONE two bo six'],
  ])('stops where another agent %s, and can do the rest', async (_, adas, bos) => {
    const { shop, review } = await adaThenBo(adas, bos);

    const { stops } = await review.reverse('undo');
    expect(stops).toMatchObject([{ path: FILE, reason: 'Bo also changed these lines.' }]);
    expect(shop.read(FILE)).toBe(lines(bos.replace('ONE', 'one')));
  });

  test('stops at the owner’s later edit', async () => {
    const { shop, review } = await adaThenBo('one ada three four five six');
    await shop.save(FILE, lines('one mine three four five six'));

    expect((await review.read()).blocks).toMatchObject([{ state: 'open', others: ['You'] }]);
    expect(await review.preview('undo')).toMatchObject({
      files: [],
      stops: [{ line: 2, reason: 'You also changed these lines.' }],
    });
  });

  test('stops where another agent has made the very same change, unaware of the first', () => {
    const history = new FileHistory();
    function write(actor: string, words: string, missed: string[] = []) {
      const content = contentOf({ type: 'file', bytes: Buffer.from(lines(words)), mode: 0o644 });
      const patch = { source: 'tool' as const, ...draftEdit(history, actor, content, missed) };
      history.add({ hash: actor, actor, role: 'agent', verb: 'workspace.edit', patch, time: 0 });
      return history.hunksOf(actor);
    }
    write('first', 'one two');
    const adas = write('ada', 'ONE two');
    const bos = write('bo', 'ONE two', [adas[0].id]);

    const { free, stops } = planReversal(history, 'undo', blocksOf(history, adas));
    expect(blocksOf(history, bos)[0].state).toBe('twin');
    expect(free).toEqual([]);
    expect(stops.flatMap(({ others }) => others.map(({ id }) => id))).toEqual([bos[0].id]);
  });
});

describe('redo', () => {
  test.each([
    [
      'changed the line that came back',
      'one ada three four five six',
      'one bo three four five six',
    ],
    ['written among the lines that came back', 'one five six', 'one two bo three four five six'],
  ])('stops where another agent has %s', async (_, adas, bos) => {
    const { shop, review } = await adaThenBo(adas);
    await review.reverse('undo');
    await shop.bo.ask(put(FILE, lines(bos)));

    const { stops } = await review.reverse('redo');
    expect(stops).toMatchObject([{ reason: 'Bo also changed these lines.' }]);
    expect([shop.read(FILE), shop.conflicts]).toEqual([lines(bos), []]);
  });

  test('waits for the change that it builds on', async () => {
    const { shop, review: first } = await adaThenBo('one 2 three four five six');
    const second = await Review.ofTurn(shop, shop.ada, replace(FILE, '2', 'II'));
    await second.reverse('undo');
    await first.reverse('undo');

    expect((await second.reverse('redo')).stops[0].reason).toMatch('Redo that first');
    await new Review(shop, { scope: shop.ada.scope }).reverse('redo');
    expect(shop.read(FILE)).toBe(lines('one II three four five six'));
  });
});

describe('whole files', () => {
  test('a created file goes, a deleted one returns with its mode, and a binary one whole', async () => {
    const [old, next] = [Buffer.from([0, 1, 10, 2]), Buffer.from([0, 9, 10, 2])];
    const shop = await openShop({ 'run.sh': 'exit\n', 'logo.bin': old, 'next.bin': next });
    chmodSync(shop.site.file('run.sh'), 0o750);
    const steps = [put('new.txt', 'new\n'), 'run rm run.sh', 'run cp next.bin logo.bin'];
    const review = await Review.ofTurn(shop, shop.ada, ...steps);

    const { files } = await review.preview('undo');
    expect(files.map(({ change }) => change)).toEqual(['modified', 'deleted', 'created']);
    await review.reverse('undo');
    expect(existsSync(shop.site.file('new.txt'))).toBe(false);
    expect(statSync(shop.site.file('run.sh')).mode & 0o777).toBe(0o750);
    expect(shop.bytes('logo.bin')).toEqual(old);

    await review.reverse('redo');
    expect([shop.read('new.txt'), shop.bytes('logo.bin')]).toEqual(['new\n', next]);
    expect(existsSync(shop.site.file('run.sh'))).toBe(false);
  });

  test('renames are undone as a pair from either name, or not at all', async () => {
    const shop = await openShop();
    const review = await Review.ofTurn(
      shop,
      shop.ada,
      `run mv ${FILE} b.txt`,
      'run mv b.txt c.txt',
    );
    const present = () =>
      [FILE, 'b.txt', 'c.txt'].filter((name) => existsSync(shop.site.file(name)));

    await review.reverse('undo', [{ path: 'c.txt' }]);
    expect([present(), shop.read(FILE)]).toEqual([[FILE], lines(WORDS)]);
    await review.reverse('redo', [{ path: FILE }]);
    expect(present()).toEqual(['c.txt']);

    await shop.bo.ask(replace('c.txt', 'two', 'bo'));
    const { stops } = await review.reverse('undo', [{ path: FILE }]);
    expect(stops).toMatchObject([
      { path: FILE, reason: expect.stringContaining('half of a rename') },
      { path: 'c.txt', reason: 'Bo also changed these lines.' },
    ]);
    expect(present()).toEqual(['c.txt']);
  });

  test('undo is unavailable where the bytes were not kept', async () => {
    const shop = await openShop({ 'big.bin': Buffer.alloc(9 * 1024 * 1024) });
    const review = await Review.ofTurn(shop, shop.ada, 'run echo small > big.bin');

    expect((await review.read('big.bin')).blocks).toMatchObject([{ canUndo: false }]);
    expect((await review.reverse('undo')).stops[0].reason).toMatch('Undo is unavailable');
    expect(shop.read('big.bin')).toBe('small\n');
  });
});
