import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import type { ToolRow } from '../../src/ledger/folds/rows';
import { lines } from '../support/files';
import { applyPatch } from '../support/real-agents/agents/codex';
import type { ToolCall } from '../support/real-agents/apis/api';
import { approving } from '../support/real-agents/approving';
import {
  prepareRealAgent,
  REAL_TYPES,
  writeFiles,
  type RealType,
} from '../support/real-agents/prepare';
import { Site, until } from '../support/room';
import { DIST } from '../support/sandbox';
import { Member } from '../support/team';

const BIRDS = lines('crow dove finch gull heron ibis jay');

/** Claude Code refuses a file that has changed since its read, and Copilot one that exists. */
const REFUSES_STALE_WRITES: RealType[] = ['claude', 'copilot'];

describe.each(REAL_TYPES)('%s', (type) => {
  test('has each kind of change captured, and explained by "quipu why"', async () => {
    const { site, ada } = await roomOf(type);
    const { tools } = ada;
    writeFiles(site.folder, {
      'edited.txt': BIRDS,
      'rewritten.txt': BIRDS,
      'appended.txt': lines('one'),
      'doomed.txt': lines('dodo'),
      'old-name.txt': lines('kite lark'),
    });
    const rewritten = lines('owl pipit');
    const rewrite =
      type === 'copilot'
        ? tools.shell(`cat > rewritten.txt <<'END'\n${rewritten}END`)
        : tools.write(site.file('rewritten.txt'), rewritten);
    const command =
      'echo two >> appended.txt && echo made > made.txt && rm doomed.txt && mv old-name.txt new-name.txt';

    const edit = await ada.last('Swap a bird', tools.edit(site.file('edited.txt'), 'dove', 'DOVE'));
    const write = await ada.last('Start afresh', tools.read(site.file('rewritten.txt')), rewrite);
    const create = await ada.last('Add a list', tools.write(site.file('new.txt'), lines('rook')));
    const shell = await ada.last('Tidy the folder', tools.shell(command));

    const byEdit = (row: ToolRow) => ({ by: ada.id, call: row.id, source: 'tool' });
    const byShell = (row: ToolRow) => ({ by: ada.id, call: row.id, source: 'shell' });
    expect(await changesIn(site)).toEqual({
      'edited.txt': [{ ...byEdit(edit), change: 'modified' }],
      'rewritten.txt': [{ ...(type === 'copilot' ? byShell : byEdit)(write), change: 'modified' }],
      'new.txt': [{ ...byEdit(create), change: 'created' }],
      'appended.txt': [{ ...byShell(shell), change: 'modified' }],
      'made.txt': [{ ...byShell(shell), change: 'created' }],
      'doomed.txt': [{ ...byShell(shell), change: 'deleted' }],
      'old-name.txt': [{ ...byShell(shell), change: 'deleted', movedTo: 'new-name.txt' }],
      'new-name.txt': [{ ...byShell(shell), change: 'created', movedFrom: 'old-name.txt' }],
    });
    await expectWhy(site, 'edited.txt:2', 'Edit(edited.txt)', 'Swap a bird');
    await expectWhy(site, 'rewritten.txt:2', 'rewritten.txt', 'Start afresh');
    await expectWhy(site, 'new.txt:1', 'Edit(new.txt)', 'Add a list');
    await expectWhy(site, 'appended.txt:2', 'Bash(echo two', 'Tidy the folder');
    expect(site.warnings).toEqual([]);
  });

  test('loses neither a change that it has not seen, nor a byte that it cannot hold', async () => {
    const { site, ada } = await roomOf(type);
    const { tools } = ada;
    const [stale, slow] = [site.file('stale.txt'), site.file('slow.txt')];
    writeFiles(site.folder, { 'stale.txt': BIRDS, 'slow.txt': BIRDS });
    const theirs = BIRDS.replace('jay', 'JAY');
    const both = theirs.replace('dove', 'DOVE');

    await ada.last('Read the list', tools.read(stale));
    writeFileSync(stale, theirs);
    await ada.last('Write from memory', tools.write(stale, BIRDS.replace('dove', 'DOVE')));
    const isRefused = REFUSES_STALE_WRITES.includes(type);
    expect(readFileSync(stale, 'utf8')).toBe(isRefused ? theirs : both);
    expect((await changesIn(site))['stale.txt']?.length).toBe(isRefused ? undefined : 1);

    // OpenCode works out the new text before it asks.
    const prompt = ada.model.script('Wait for a slow owner', tools.edit(slow, 'dove', 'DOVE'));
    await approving(ada.chat, prompt, () => writeFileSync(slow, theirs));
    expect(readFileSync(slow, 'utf8')).toBe(type === 'claude' ? theirs : both);

    const oddities = {
      'endings.txt': 'crow\r\ndove\r\nfinch\ngull\r\n',
      'marked.txt': '\xef\xbb\xbfcrow\ndove\n',
      'unended.txt': 'crow\ndove\nfinch',
      // These two refuse to edit what is not UTF-8.
      ...(type !== 'claude' && type !== 'codex' && { 'legacy.txt': 'caf\xe9\ndove\n' }),
    };
    for (const [name, bytes] of Object.entries(oddities)) {
      writeFileSync(site.file(name), bytes, 'latin1');
      await ada.last(`Edit ${name}`, tools.edit(site.file(name), 'dove', 'DOVE'));
      expect(readFileSync(site.file(name), 'latin1')).toBe(bytes.replace('dove', 'DOVE'));
    }
    expect(ada.chat.view.conflicts).toEqual([]);
    expect(site.warnings).toEqual([]);
  });
});

test('Codex deletes and moves by patch, and is not blamed for one that does not apply', async () => {
  const { site, ada } = await roomOf('codex');
  writeFiles(site.folder, { 'doomed.txt': lines('dodo'), 'old.txt': BIRDS });
  const move = ['*** Update File: old.txt', '*** Move to: new.txt', '@@', '-dove', '+DOVE'];

  const patch = await ada.last('Move house', applyPatch('*** Delete File: doomed.txt', ...move));
  const shell = await ada.last(
    'Try two ways',
    ada.tools.edit(site.file('notes.txt'), 'no such line', 'new line'),
    ada.tools.shell('echo more >> notes.txt'),
  );

  const byPatch = { by: ada.id, call: patch.id, source: 'tool' };
  expect(await changesIn(site)).toEqual({
    'doomed.txt': [{ ...byPatch, change: 'deleted' }],
    'old.txt': [{ ...byPatch, change: 'deleted', movedTo: 'new.txt' }],
    'new.txt': [{ ...byPatch, change: 'created', movedFrom: 'old.txt' }],
    'notes.txt': [{ by: ada.id, call: shell.id, source: 'shell', change: 'modified' }],
  });
  await expectWhy(site, 'new.txt:2', 'Edit(', 'Move house');
});

test.each<[RealType, RealType]>([
  ['claude', 'codex'],
  ['copilot', 'opencode'],
  ['codex', 'gemini'],
])('%s and %s edit one file, first apart and then on the same line', async (first, second) => {
  const { site, ada } = await roomOf(first);
  const bo = await hire(site, ada.chat.room, 'Bo', second);
  const file = site.file('birds.txt');
  writeFileSync(file, BIRDS);

  await bo.last('Read the birds', bo.tools.read(file));
  await ada.last('Raise the dove', ada.tools.edit(file, 'dove', 'DOVE'));
  await bo.last('Raise the ibis', bo.tools.write(file, BIRDS.replace('ibis', 'IBIS')));

  const merged = lines('crow DOVE finch gull heron IBIS jay');
  expect(readFileSync(file, 'utf8')).toBe(merged);
  expect(ada.chat.view.conflicts).toEqual([]);
  await expectWhy(site, 'birds.txt:2', 'Edit(birds.txt)', 'Raise the dove');
  await expectWhy(site, 'birds.txt:6', 'Edit(birds.txt)', 'Raise the ibis', 'Bo');

  await bo.last('Read them again', bo.tools.read(file));
  await ada.last('Name the gull', ada.tools.edit(file, 'gull', 'herring gull'));
  await bo.last('Name it too', bo.tools.write(file, merged.replace('gull', 'ivory gull')));

  const { drafts } = await until(() => ada.chat.view.conflicts[0]);
  expect(drafts.map(({ text }) => text).sort()).toEqual(['herring gull\n', 'ivory gull\n']);
  const shown = drafts.find(({ isShown }) => isShown);
  expect(readFileSync(file, 'utf8')).toBe(merged.replace('gull\n', shown.text));

  const loser = shown.writers[0].agent === ada.id ? bo : ada;
  await loser.chat.ask('Carry on');
  const [, note] = loser.model.shown.split('Carry on');
  expect(note).toMatch(/outcome\W+conflict/);
  expect(note).toContain('herring gull');
  expect(note).toContain('ivory gull');
});

test('Gemini CLI replaces a line that is newer than its read, without a conflict', async () => {
  const { site, ada } = await roomOf('gemini');
  const file = site.file('birds.txt');
  writeFileSync(file, BIRDS);
  await ada.last('Read the birds', ada.tools.read(file));
  writeFileSync(file, BIRDS.replace('dove', 'pigeon'));

  // It reports a replacement with the whole text of the file.
  await ada.last('Raise the pigeon', ada.tools.edit(file, 'pigeon', 'PIGEON'));

  expect(readFileSync(file, 'utf8')).toBe(BIRDS.replace('dove', 'PIGEON'));
  expect(ada.chat.view.conflicts).toEqual([]);
});

/** A room that asks about every change, with one agent. */
async function roomOf(type: RealType) {
  const site = new Site();
  return { site, ada: await hire(site, await site.open(), 'Ada', type) };
}

async function hire(site: Site, room: Member['room'], name: string, type: RealType) {
  const { settings, model, tools } = await prepareRealAgent(type, { folder: site.folder });
  Object.assign(site.settings['quipu.agentServers'], settings['quipu.agentServers']);
  const member = await Member.add(room, name, { type });
  const chat = await member.start();

  /** Has the agent take these steps, and answers with the last call. */
  async function last(prompt: string, ...steps: ToolCall[][]): Promise<ToolRow> {
    return (await approving(chat, model.script(prompt, ...steps))).at(-1);
  }
  return { id: member.id, chat, model, tools, last };
}

/** What the ledger says that calls have done, by path. */
async function changesIn(site: Site) {
  const records = await site.records();
  const edits = records.filter((record) => record.verb === 'workspace.edit');
  const changes: Record<string, object[]> = {};
  for (const { patch } of records.filter((record) => record.verb === 'workspace.changed')) {
    for (const {
      path: name,
      edit,
      change,
      movedFrom,
      movedTo,
      isUncertain,
      cannotUndo,
    } of patch.files) {
      const facts = { change, movedFrom, movedTo, isUncertain, cannotUndo };
      const { actor, patch: made } = edits.find(({ hash }) => hash === edit);
      const [by] = actor.split('@');
      (changes[name] ??= []).push({ ...facts, by, call: made.call, source: made.source });
    }
  }
  return changes;
}

async function expectWhy(site: Site, place: string, call: string, prompt: string, author = 'Ada') {
  const options = { cwd: site.folder, env: { ...site.env, QUIPU_HOME: site.home } };
  const args = [path.join(DIST, 'cli.js'), 'why', place];
  const { stdout } = await promisify(execFile)(process.execPath, args, options);
  const [answer] = stdout.split('\n\n');
  const [, edit, ...causes] = answer.split('\n');

  expect(edit).toContain(`${author} wrote this line.`);
  expect(causes.join('\n')).toContain(call);
  expect(causes.join('\n')).toMatch(/allowed|approved/);
  expect(causes.join('\n')).toContain(prompt);
}
