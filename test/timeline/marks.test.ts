import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { positionOf } from '../../src/ledger/folds/order';
import type { Ledger } from '../../src/ledger/ledger';
import { readLatest } from '../../src/ledger/reader';
import { OWNER, QUIPU } from '../../src/room/authors';
import { Shell } from '../cli/shell';
import { entry } from '../ledger/support/entries';
import { Site as StoreSite } from '../ledger/support/site';
import { rewindBefore } from '../support/knowledge';
import { Site, until } from '../support/room';
import { tempFolder } from '../support/sandbox';
import { lineOf, readTimeline, reverseTurn, Script, writeLedger } from '../support/timeline';
import { arm, feed } from '../support/watches';

/** The second message waits in the queue during the first turn, and then its turn is rewound. */
async function writeRewind(ledger: Ledger): Promise<void> {
  const latest = async () => {
    await ledger.flush();
    return positionOf(await readLatest(ledger.store, {}));
  };
  const script = new Script(ledger);
  const replied = { verb: 'turn.replied', patch: { stopReason: 'end_turn' } } as const;
  script.add(OWNER, 'turn:queued', { verb: 'channel.message', patch: { text: 'Second' } });
  script.turn('First', 'Kept');
  const to = await latest();
  script.add(QUIPU, 'turn:queued', { verb: 'turn.prompted', patch: {} });
  script.add(OWNER, 'scope:talk', { verb: 'scope.archived', patch: { isArchived: false } });
  script.add(Script.AGENT, 'turn:queued', replied);
  const patch = { to, from: await latest(), reason: 'message', movesConversation: true } as const;
  script.add(OWNER, 'rewind:1', { verb: 'frontier.rewind', patch });
}

function permissiveSite(): Site {
  const site = new Site();
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  return site;
}

describe('rewound', () => {
  test('is a turn with its message, but not what stays in force', async () => {
    const site = new Site();
    await writeLedger(site, site.home, writeRewind);
    expect((await readTimeline(await site.open())).map(lineOf)).toEqual([
      '[rewound] Owner > Second',
      'Owner > First',
      'Ada > Kept',
      'Ada ends its turn',
      'Owner brings the conversation back',
      '[rewound] Ada ends its turn',
      'Owner rewinds the conversation',
    ]);
  });

  test('is a watch that was armed, and has fired, after the point', async () => {
    const site = new Site();
    const chat = await site.chat();
    const { turn } = await chat.ask('say Hello.');
    await arm(site, chat);
    feed(site, 'disk full');
    await until(() => chat.endings.length === 2 && chat.status.activity === 'idle');

    await rewindBefore(chat, turn);

    const [armed, fired] = await readTimeline(chat.room, { filter: { kind: 'watch' } });
    expect([armed, fired]).toMatchObject([
      { verb: 'watch.armed', marks: [{ name: 'rewound' }] },
      { verb: 'watch.fired', marks: [{ name: 'rewound' }] },
    ]);
  });

  test('shows on the command line, but not in its JSON', async () => {
    const shell = new Shell();
    await writeLedger(shell, shell.home, writeRewind);
    const { stdout } = await shell.quipu('timeline');
    const [, hash] = /^(\w{10}) .*Owner {2}\[rewound\] > Second$/m.exec(stdout);

    expect(stdout).toMatch(/Owner {2}> First$/m);
    expect((await shell.quipu('why', hash)).stdout).toContain('Owner  [rewound] > Second');
    expect((await shell.quipu('timeline', '--json')).stdout).not.toContain('rewound');
  });
});

describe('superseded', () => {
  const filter = { kind: 'file' } as const;

  test('is an edit while it is undone, and not one that was only edited further', async () => {
    const chat = await permissiveSite().chat();
    await chat.ask('write a.txt one');
    const { turn } = await chat.ask('write a.txt two');
    const marks = async () =>
      (await readTimeline(chat.room, { filter }))
        .filter(({ verb }) => verb === 'workspace.edit')
        .map((item) => item.marks);

    await reverseTurn(chat.room, turn);
    expect(await marks()).toEqual([[], [{ name: 'superseded', reason: 'It was undone.' }]]);
    await reverseTurn(chat.room, turn, 'redo');
    expect(await marks()).toEqual([[], []]);
  });

  test('may be only a part of an edit, also on the command line', async () => {
    const shell = new Shell();
    shell.settings['quipu.permissions'] = { preset: 'bypass' };
    writeFileSync(shell.file('a.txt'), 'a\nb\nc\nd\ne\n');
    const chat = await shell.chat();
    const { turn } = await chat.ask(`put a.txt ${JSON.stringify('A\nb\nc\nd\nE\n')}`);
    const [{ hash }] = await readTimeline(chat.room, { filter });
    const parts = [{ path: 'a.txt', hunks: [`${hash}/0`] }];
    const reversal = { subject: { turn }, parts, direction: 'undo' } as const;
    const { token } = await chat.room.run({ type: 'previewReversal', ...reversal });
    await chat.room.run({ type: 'reverseChanges', ...reversal, token });

    expect((await chat.room.run({ type: 'whyRecord', hash })).record.marks).toEqual([
      { name: 'partly superseded', reason: '1 of its 2 changes was undone.' },
    ]);
    const plain = await chat.room.run({ type: 'whyRecord', hash, withoutFates: true });
    expect(plain.record.marks).toEqual([]);
    expect((await shell.quipu('timeline')).stdout).toContain('[partly superseded] edits a.txt');
  });
});

describe('a note', () => {
  test('is superseded by the next under its key, and stale with its source', async () => {
    const shell = new Shell();
    const room = await shell.open();
    await room.run({ type: 'addNote', body: 'Port 80', key: 'port' });
    const { note } = await room.run({ type: 'addNote', body: 'Port 81', key: 'port' });
    await room.run({ type: 'addNote', body: 'Open 81', derivedFrom: [note.id] });
    await room.run({ type: 'addNote', body: 'Use tabs' });
    await room.run({ type: 'invalidateNote', id: note.id, reason: 'A typo.' });
    const items = await readTimeline(room, { filter: { kind: 'knowledge' } });
    const { stdout } = await shell.quipu('timeline');

    expect(items.map(({ marks }) => marks)).toEqual([
      [{ name: 'superseded', reason: `It was replaced by ${note.id}.` }],
      [{ name: 'stale', reason: 'It was invalidated by you: A typo.' }],
      [{ name: 'stale', reason: expect.stringContaining(`It derives from ${note.id}`) }],
      [],
      [],
    ]);
    expect(stdout.match(/\[\w+\]/g)).toEqual(['[superseded]', '[stale]', '[stale]']);
  });
});

describe('a record that cannot be told', () => {
  test('is shown as erased or unknown, and one of another home as imported', async () => {
    const site = new Site();
    await new StoreSite(site.ledgerFolder).fill([
      entry(1, { verb: 'knot.untied' }),
      { ...entry(2, { verb: 'channel.message' }), patch: null },
    ]);
    await writeLedger(site, tempFolder(), (ledger) => new Script(ledger).turn('From afar'));
    const room = await site.open();
    const items = await readTimeline(room);

    expect(items.map(({ kind, marks }) => [kind, ...marks.map(({ name }) => name)])).toEqual([
      ['other', 'unknown', 'imported'],
      ['message', 'erased', 'imported'],
      ['message', 'imported'],
      ['turn', 'imported'],
    ]);
    expect(items[2].name).toMatch(/^Owner \(\w{6}\)$/);
    expect(await readTimeline(room, { filter: { kind: 'other' } })).toHaveLength(1);
    for (const { hash } of items) {
      const answer = await room.run({ type: 'whyRecord', hash });
      expect(JSON.parse(answer.raw)).toMatchObject({ hash });
      expect(answer.row).toBeUndefined();
    }
  });
});

describe('why', () => {
  async function afterEdit() {
    const site = permissiveSite();
    const chat = await site.chat();
    await chat.ask('write a.txt hunter2');
    const [{ hash }] = await readTimeline(chat.room, { filter: { kind: 'file' } });
    return { site, chat, hash };
  }

  test('leads from an edit to its message, its row and its file', async () => {
    const { chat, hash } = await afterEdit();
    const answer = await chat.room.run({ type: 'whyRecord', hash });

    expect(answer.chain.map(({ verb }) => verb)).toEqual([
      'tool.executed',
      'tool.classified',
      'tool.requested',
      'turn.prompted',
      'channel.message',
    ]);
    expect(answer).toMatchObject({
      row: { scope: chat.scope, id: chat.tools[0].id },
      files: ['a.txt'],
      edit: { path: 'a.txt', edit: hash },
      raw: expect.stringContaining('hunter2'),
      missing: [],
    });
  });

  test('withholds the lines of a file that the rules have come to deny', async () => {
    const { site, chat, hash } = await afterEdit();
    site.settings['quipu.permissions'] = { deny: ['Read(a.txt)'] };
    const { raw, edit } = await chat.room.run({ type: 'whyRecord', hash });

    expect(raw).toContain('the rules deny reading this file');
    expect(raw).not.toContain('hunter2');
    expect(edit).toBeUndefined();
  });

  test('says so if there is no such record', async () => {
    const room = await new Site().open();
    await expect(room.run({ type: 'whyRecord', hash: 'nonsense' })).rejects.toThrow(
      /has no record nonsense/,
    );
  });
});

test('an answer calls an agent by the name that it has got since the last one', async () => {
  const chat = await new Site().chat();
  await chat.ask('say Hello');
  const { hash } = chat.rows.find(({ kind }) => kind === 'reply').position;
  const name = async () => (await chat.room.run({ type: 'whyRecord', hash })).record.name;
  expect(await name()).toBe('scripted');

  const details = { name: 'Ada', type: 'scripted' };
  await chat.room.run({ type: 'editAgent', agent: chat.view.agents[0].id, details });

  expect(await name()).toBe('Ada');
});
