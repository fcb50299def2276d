import { renameSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lines, put, replace, Workshop } from '../support/files';
import { until } from '../support/room';

const FILE = 'notes.txt';
const OUTSIDE = 'An outside edit (a formatter, git or another program)';
const BY_ADA = 'Ada wrote this line.';
const BEFORE_QUIPU = 'This line was already there when Quipu first saw the file.';

/** Ada has turned line 2 into "TWO". */
async function afterAda(prepare?: (shop: Workshop) => void) {
  const shop = new Workshop({ [FILE]: lines('one two three four five') });
  prepare?.(shop);
  await shop.open();
  await shop.ada.ask(replace(FILE, 'two', 'TWO'));
  return shop;
}

function ask(shop: Workshop, line: number, { name = FILE, text = undefined as string } = {}) {
  return shop.room.run({ type: 'whyLine', file: shop.site.file(name), line, text });
}

/** The answer without its calls, approvals and prompts. */
async function gist(...question: Parameters<typeof ask>): Promise<string[]> {
  const { steps } = await ask(...question);
  return steps
    .filter(({ kind }) => ['edit', 'choice', 'note'].includes(kind))
    .map(({ sentence }) => sentence);
}

/** Waits until what `change` does to the file is recorded. */
async function recorded(shop: Workshop, change: () => void, name = FILE): Promise<void> {
  const { length } = await shop.edits(name);
  change();
  await expect.poll(async () => (await shop.edits(name)).length).toBeGreaterThan(length);
}

describe('the chain', () => {
  test('goes from a line that has moved down to its edit, call, rule and prompt', async () => {
    const shop = await afterAda();
    await shop.bo.ask(replace(FILE, 'one', 'a\nb\none'));

    const { text, steps } = await ask(shop, 4);

    expect(text).toBe('TWO');
    expect(steps).toMatchObject([
      { kind: 'edit', sentence: BY_ADA, path: FILE },
      { sentence: `Ada called Edit(${FILE}).`, row: { id: shop.ada.tools[0].id } },
      { sentence: expect.stringMatching(/^A rule allowed it: .*bypass/) },
      {
        sentence: 'You asked Ada:',
        quote: replace(FILE, 'two', 'TWO'),
        row: { scope: shop.ada.scope, id: shop.ada.rows.find((row) => row.kind === 'message').id },
      },
    ]);
    expect(
      await shop.room.run({ type: 'readEdit', path: FILE, edit: steps[0].record.hash }),
    ).toEqual({
      before: lines('one two three four five'),
      after: lines('one TWO three four five'),
    });
  });

  test('crosses from agent to agent, back to the person', async () => {
    const shop = await new Workshop().open();
    const task = put(FILE, 'hello\n');
    await shop.ada.ask(`tell Bo ${task}`);
    await until(() => shop.bo.endings.length > 0);

    const { steps } = await ask(shop, 1);

    expect(steps[0].sentence).toBe('Bo wrote this line.');
    expect(steps.filter(({ kind }) => kind === 'prompt')).toMatchObject([
      { sentence: 'Ada wrote to Bo:', quote: task, row: { id: shop.ada.tools[0].id } },
      { sentence: 'You asked Ada:', quote: `tell Bo ${task}` },
    ]);
  });

  test('names the approval that was given after a restart', async () => {
    const shop = new Workshop();
    shop.site.settings['quipu.permissions'] = { ask: ['Edit'] };
    await shop.open();
    await shop.ada.send(`write ${FILE} hello`);
    const call = await shop.ada.request();
    await shop.reopen();
    await shop.ada.settle(call, 'allow');
    await until(() => shop.ada.endings.length > 1);

    expect((await ask(shop, 1)).steps.map(({ sentence }) => sentence)).toEqual([
      BY_ADA,
      `Ada called Edit(${FILE}).`,
      'You allowed it in the panel.',
      'You asked Ada:',
    ]);
  });

  test('says so when the author is uncertain', async () => {
    const shop = await new Workshop({ 'work.sh': `echo new >${FILE}` }).open();
    await shop.ada.ask('run sh work.sh');

    expect(await gist(shop, 1)).toEqual([
      expect.stringMatching(/^Ada probably wrote this line\. .*uncertain/),
    ]);
  });

  test('says that the owner chose a draft, and before that, that it is one', async () => {
    const shop = await new Workshop({ [FILE]: lines('one two') }).open();
    await shop.bo.ask(`read ${FILE}`);
    await shop.ada.ask(replace(FILE, 'two', 'ada'));
    await shop.bo.ask(put(FILE, lines('one bo')));
    expect(await gist(shop, 2)).toContain('It is one draft of a conflict that is still open.');

    const [{ id, drafts }] = shop.conflicts;
    const { letter } = drafts.find(({ text }) => text === 'ada\n');
    await shop.room.run({
      type: 'resolveConflict',
      conflict: id,
      path: FILE,
      choice: { draft: letter },
    });

    expect(await gist(shop, 2)).toEqual([BY_ADA, 'You chose this draft in a conflict.']);
  });
});

describe('a line is followed', () => {
  test('through a rename', async () => {
    const shop = await afterAda();
    await shop.bo.ask(`run mv ${FILE} moved.txt`);

    const renamed = `Bo later renamed the file from ${FILE}.`;
    expect(await gist(shop, 2, { name: 'moved.txt' })).toEqual([BY_ADA, renamed]);
    expect(await gist(shop, 1, { name: 'moved.txt' })).toEqual([BEFORE_QUIPU, renamed]);
  });

  test('through a rename that was made while Quipu was not running', async () => {
    const shop = await afterAda();
    await shop.reopen(() => renameSync(shop.site.file(FILE), shop.site.file('moved.txt')));

    expect(await gist(shop, 2, { name: 'moved.txt' })).toEqual([
      BY_ADA,
      expect.stringContaining(`seems to have renamed the file from ${FILE}`),
    ]);
  });

  test('through a move within the file', async () => {
    const shop = await afterAda();
    await shop.bo.ask(put(FILE, lines('one three four five TWO')));

    expect(await gist(shop, 5)).toEqual([BY_ADA, 'Bo later moved it.']);
  });

  test('through a formatter that splits and joins lines, recorded or not', async () => {
    const shop = await new Workshop({ [FILE]: 'start(\n1)\n' }).open();
    await shop.ada.ask(put(FILE, 'start(\n1)\nrun("a",b)\n'));
    const text = "start(1);\nrun(\n  'a',\n  b,\n);\n";
    expect(await gist(shop, 4, { text })).toEqual([
      BY_ADA,
      'Since then, an edit that is not recorded yet changed its layout or punctuation.',
    ]);

    await recorded(shop, () => shop.write(FILE, text));

    const reformatted = `${OUTSIDE} later changed its layout or punctuation.`;
    expect(await gist(shop, 1)).toEqual([BEFORE_QUIPU, reformatted]);
    for (const line of [2, 3, 4, 5]) {
      expect(await gist(shop, line)).toEqual([BY_ADA, reformatted]);
    }
  });

  test('through a stash and its pop', async () => {
    const shop = await afterAda((early) => early.commit());
    await recorded(shop, () => shop.sh('git stash -q'));
    expect(await gist(shop, 2)).toEqual([BEFORE_QUIPU, `${OUTSIDE} later put it back.`]);

    await recorded(shop, () => shop.sh('git stash pop -q'));
    expect(await gist(shop, 2)).toEqual([BY_ADA, `${OUTSIDE} later put it back.`]);
  });

  test('to another branch and back', async () => {
    const shop = await afterAda((early) => early.commit());
    shop.sh('git checkout -qb work && git commit -qam Work && git checkout -q main');
    await shop.bo.ask(`read ${FILE}`);
    shop.sh('git checkout -q work');
    expect((await gist(shop, 2))[0]).toBe(BY_ADA);

    await shop.bo.ask(`read ${FILE}`);
    expect(await gist(shop, 2)).toEqual([BY_ADA, `${OUTSIDE} later put it back.`]);
  });

  test('through unsaved typing, other line endings and a link', async () => {
    const shop = await afterAda();
    symlinkSync(FILE, shop.site.file('link.txt'));
    const question = { name: 'link.txt', text: 'new\r\none\r\nTWO' };

    expect(await gist(shop, 3, question)).toEqual([BY_ADA]);
    expect(await gist(shop, 1, question)).toEqual([expect.stringContaining('not recorded yet')]);
  });

  test('but not to a changed line, or to the same words in another place', async () => {
    const shop = await afterAda();
    await shop.bo.ask(replace(FILE, 'TWO', 'TWO + 1'));
    await recorded(shop, () => shop.write(FILE, `${shop.read(FILE)}TWO\n`));

    expect(await gist(shop, 2)).toEqual(['Bo wrote this line.']);
    expect(await gist(shop, 6)).toEqual([`${OUTSIDE} wrote this line.`]);
  });
});

describe('without an agent behind it', () => {
  test('the owner’s typing is the owner’s', async () => {
    const shop = await afterAda();
    await shop.save(FILE, lines('one TWO mine four five'));

    expect((await ask(shop, 3)).steps).toMatchObject([{ sentence: 'You typed this line.' }]);
  });

  test('a file may have no history, be ignored, or be denied', async () => {
    const files = { '.gitignore': '*.log\n', 'a.log': 'x\n', '.env': 'KEY=secret\n' };
    const shop = await new Workshop(files).open();

    expect(await gist(shop, 1, { name: '.gitignore' })).toEqual([
      expect.stringContaining('no change'),
    ]);
    expect(await gist(shop, 1, { name: 'a.log' })).toEqual([expect.stringContaining('ignored')]);
    const denied = JSON.stringify(await ask(shop, 1, { name: '.env' }));
    expect(denied).toContain('The rules deny reading this file');
    expect(denied).not.toContain('secret');
  });
});
