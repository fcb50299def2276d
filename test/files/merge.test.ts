import { describe, expect, test } from 'vitest';
import { lines, put, replace, Workshop } from '../support/files';

const FILE = 'notes.txt';

/** Both agents have read the file as it begins. */
async function bothHaveRead(words = 'one two three four five') {
  const shop = await new Workshop({ [FILE]: lines(words) }).open();
  await shop.ada.ask(`read ${FILE}`);
  await shop.bo.ask(`read ${FILE}`);
  return shop;
}

async function inConflict() {
  const shop = await bothHaveRead();
  await shop.ada.ask(put(FILE, lines('ONE two ada four five')));
  await shop.bo.ask(put(FILE, lines('one two bo four FIVE')));
  return shop;
}

function resolve(shop: Workshop, choice: { draft: string } | { text: string }) {
  const [{ id, path }] = shop.conflicts;
  return shop.room.run({ type: 'resolveConflict', conflict: id, path, choice });
}

describe('edits to different lines', () => {
  test('both land when a whole file is written from a stale read', async () => {
    const shop = await bothHaveRead();
    await shop.ada.ask(replace(FILE, 'two', 'TWO'));
    await shop.bo.ask(put(FILE, lines('one two THREE four five six')));

    expect(shop.read(FILE)).toBe(lines('one TWO THREE four five six'));
    expect(shop.conflicts).toEqual([]);
    expect(await shop.notes()).toEqual([]);
  });

  test('a second write from the same stale read still keeps the other’s work', async () => {
    const shop = await bothHaveRead();
    await shop.ada.ask(replace(FILE, 'one', 'ONE'));
    await shop.bo.ask(put(FILE, lines('one two three four FIVE')));
    await shop.reopen();
    await shop.bo.ask(put(FILE, lines('one two three FOUR FIVE!')));

    expect(shop.read(FILE)).toBe(lines('ONE two three FOUR FIVE!'));
  });

  test('an agent that has read another’s edit may change it', async () => {
    const shop = await bothHaveRead();
    await shop.ada.ask(replace(FILE, 'two', 'TWO'));
    await shop.bo.ask(`run cat ${FILE}`, put(FILE, lines('one 2 three four five')));

    expect(shop.read(FILE)).toBe(lines('one 2 three four five'));
    expect(shop.conflicts).toEqual([]);
  });

  test('without a read that can be seen, the base is the file before the call', async () => {
    const shop = await new Workshop({ [FILE]: lines('one two') }).open();
    await shop.ada.ask(replace(FILE, 'two', 'TWO'));
    await shop.bo.ask(put(FILE, lines('1 2')));

    expect(shop.read(FILE)).toBe(lines('1 2'));
  });
});

describe('edits to the same lines', () => {
  test('the owner wins just those, and the agent is told once', async () => {
    const shop = await bothHaveRead();
    await shop.save(FILE, lines('one two mine four five'));
    await shop.ada.ask(put(FILE, lines('one TWO theirs four five')));

    expect(shop.read(FILE)).toBe(lines('one TWO mine four five'));
    expect(shop.conflicts).toEqual([]);
    await shop.ada.ask('say first');
    await shop.ada.ask('say second');
    const [first, second] = shop.site.prompts.slice(-2).map(({ blocks }) => blocks.join('\n'));
    expect(JSON.parse(first.split('\n').at(-1))).toEqual({
      outcome: 'overridden',
      path: FILE,
      line: 3,
      yours: 'theirs\n',
      theirs: [{ author: 'owner', text: 'mine\n' }],
    });
    expect(second).toBe('say second');
  });

  test('two agents are a conflict, which outlives the room', async () => {
    const shop = await inConflict();

    const [conflict] = shop.conflicts;
    const [a, b] = conflict.drafts;
    expect(shop.conflicts).toHaveLength(1);
    expect(conflict).toMatchObject({ path: FILE, line: 3 });
    expect([a.letter, a.isShown, b.letter, b.isShown]).toEqual(['A', true, 'B', false]);
    expect(a.hash < b.hash).toBe(true);
    expect([a.text, b.text].sort()).toEqual(['ada\n', 'bo\n']);
    expect(shop.read(FILE)).toBe(lines(`ONE two ${a.text.trim()} four FIVE`));
    expect((await shop.notes()).map(({ outcome }) => outcome)).toEqual(['conflict', 'conflict']);

    await shop.reopen();
    expect(shop.conflicts).toEqual([conflict]);
  });

  test.each(['A', 'B'])('taking draft %s settles it', async (letter) => {
    const shop = await inConflict();
    const { text } = shop.conflicts[0].drafts.find((draft) => draft.letter === letter);
    await resolve(shop, { draft: letter });

    expect(shop.read(FILE)).toBe(lines(`ONE two ${text.trim()} four FIVE`));
    await shop.reopen();
    expect(shop.conflicts).toEqual([]);
  });

  test('so does a text of the owner’s own', async () => {
    const shop = await inConflict();
    await resolve(shop, { text: 'both\nof them' });

    expect(shop.read(FILE)).toBe('ONE\ntwo\nboth\nof them\nfour\nFIVE\n');
    expect(shop.conflicts).toEqual([]);
    const told = { outcome: 'declined', theirs: [{ author: 'owner', text: 'both\nof them\n' }] };
    expect((await shop.notes()).slice(2)).toMatchObject([told, told]);
  });

  test('that text is refused if it would take back a later edit between the clashes', async () => {
    const wordsBy = (name: string) =>
      Array.from({ length: 21 }, (_, index) => `${name}${index} between${index}`).join(' ');
    const shop = await bothHaveRead(wordsBy('old'));
    await shop.ada.ask(put(FILE, lines(wordsBy('ada'))));
    await shop.bo.ask(put(FILE, lines(wordsBy('bo'))));
    const [{ id, drafts }] = shop.conflicts;
    await shop.save(FILE, shop.read(FILE).replace('between3', 'later'));

    const choice = { text: drafts[1].text };
    await expect(
      shop.room.run({ type: 'resolveConflict', conflict: id, path: FILE, choice }),
    ).rejects.toThrow('its drafts have changed');
    expect(shop.read(FILE)).toContain('later');
  });

  test('the drafts are neither shown nor sent once the rules deny reading the file', async () => {
    const shop = await inConflict();
    shop.site.settings['quipu.permissions'] = { preset: 'bypass', deny: [`Read(${FILE})`] };
    await shop.reopen();
    await shop.ada.ask('say hello');

    expect(shop.conflicts).toEqual([]);
    expect(shop.site.prompts.at(-1).blocks.join()).not.toContain('"theirs"');
  });

  test('so does a later edit of those lines by the owner', async () => {
    const shop = await inConflict();
    await shop.save(FILE, lines('ONE two mine four FIVE'));

    expect(shop.conflicts).toEqual([]);
    expect(shop.read(FILE)).toBe(lines('ONE two mine four FIVE'));
  });

  test('an outside edit stays on disk, in conflict with the agent’s', async () => {
    const shop = await bothHaveRead();
    shop.write(FILE, lines('one two other four five'));
    await shop.ada.ask(put(FILE, lines('ONE two ada four five')));

    expect(shop.read(FILE)).toBe(lines('ONE two other four five'));
    const shown = shop.conflicts[0].drafts.find(({ isShown }) => isShown);
    expect(shown.writers).toEqual([{ name: 'An outside edit' }]);
  });
});

describe('unsaved typing', () => {
  test('is merged with what an agent has written meanwhile', async () => {
    const shop = await bothHaveRead();
    await shop.ada.ask(put(FILE, lines('ONE two three four ada')));
    const { merged } = await shop.room.run({
      type: 'mergeTyping',
      file: shop.site.file(FILE),
      base: btoa(lines('one two three four five')),
      typed: btoa(lines('one two typed three four mine')),
    });

    expect(atob(merged)).toBe(lines('ONE two typed three four mine'));
    expect(shop.read(FILE)).toBe(atob(merged));
    expect(await shop.notes()).toMatchObject([{ outcome: 'overridden', yours: 'ada\n' }]);
  });
});
