import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { codexTool } from '../support/real-agents/agents/codex';
import { call } from '../support/real-agents/agents/profile';
import { REPLY } from '../support/real-agents/model';
import { REAL_TYPES } from '../support/real-agents/prepare';
import { agentProcesses, realSite } from '../support/real-agents/site';

describe.each(REAL_TYPES)('%s', (type) => {
  test('replies, and changes nothing until the owner allows it', async () => {
    const { site, model, tools } = await realSite(type);
    const chat = await site.chat();
    const notes = site.file('notes.txt');

    await chat.ask('Say hello');
    expect(chat.story).toEqual(['message: Say hello', `reply: ${REPLY}`, 'ending: replied']);

    const editing = await chat.send(
      model.script('Edit the notes', tools.edit(notes, 'old line', 'new line')),
    );
    const editRequest = await chat.request();
    const diff = {
      path: notes,
      oldText: expect.stringContaining('old line'),
      newText: expect.stringContaining('new line'),
    };
    expect(chat.tools.at(-1).call).toMatchObject({ kind: 'edit', paths: [notes], diffs: [diff] });
    expect(readFileSync(notes, 'utf8')).toBe('old line\n');
    await chat.settle(editRequest, 'allow');
    await chat.ending(editing);
    expect(readFileSync(notes, 'utf8')).toBe('new line\n');
    expect(chat.story.slice(-3)).toEqual([
      'tool: edit completed',
      `reply: ${REPLY}`,
      'ending: replied',
    ]);

    const touching = await chat.send(model.script('Make a file', tools.shell('touch made.txt')));
    await chat.settle(await chat.request(), 'deny');
    expect(await chat.ending(touching)).toMatchObject({ outcome: 'replied', detail: undefined });
    expect(chat.tools.at(-1).status).toBe('denied');

    await chat.ask(model.script('List the files', tools.shell('ls')));
    expect(chat.tools.at(-1)).toMatchObject({
      status: 'completed',
      output: expect.stringContaining('notes.txt'),
    });

    // One card and at most one prompt for each call, apart from the read that Claude needs for its edit.
    expect(chat.tools.filter(({ call }) => call.kind !== 'read')).toMatchObject([
      { call: { kind: 'edit' }, approval: { settlement: { outcome: 'allowed' } } },
      { call: { command: 'touch made.txt' }, approval: { settlement: { outcome: 'denied' } } },
      { call: { command: 'ls' }, approval: undefined },
    ]);
    expect(readdirSync(site.folder)).toEqual(['notes.txt']);
    expect(site.warnings).toEqual([]);

    expect(await agentProcesses(site)).not.toEqual([]);
    await chat.room.close();
    expect(await agentProcesses(site)).toEqual([]);
  });
});

// Codex has no tool for reading: it runs `cat`, which is a command like any other.
describe.each(REAL_TYPES.filter((type) => type !== 'codex'))('%s', (type) => {
  test('reads inside the folder unasked, and not outside it', async () => {
    const { site, model, tools } = await realSite(type);
    const chat = await site.chat();
    const notes = site.file('notes.txt');

    await chat.ask(model.script('Read the notes', tools.read(notes)));
    expect(model.shown).toContain('old line');
    expect(chat.tools).toMatchObject([
      { call: { kind: 'read', paths: [notes] }, status: 'completed', rule: expect.any(String) },
    ]);

    // Claude Code searches with a command.
    if (type !== 'claude') {
      await chat.ask(model.script('Find the line', tools.search('line')));
      expect(chat.tools.at(-1)).toMatchObject({
        call: { kind: 'search', paths: [site.folder], pattern: 'line' },
        status: 'completed',
        rule: expect.any(String),
      });
    }

    await chat.ask(model.script('Make a plan', tools.plan('First step')));
    expect(chat.tools.at(-1)).toMatchObject({ call: { kind: 'internal' }, status: 'completed' });
    // Gemini and Copilot do not say what is on their lists.
    expect(chat.story.includes('plan: First step')).toBe(['claude', 'opencode'].includes(type));
    expect(chat.tools.filter(({ approval }) => approval)).toEqual([]);

    const outside = path.join(site.root, 'outside.txt');
    writeFileSync(outside, 'private words\n');
    const turn = await chat.send(model.script('Read next door', tools.read(outside)));
    // Gemini refuses such a read by itself.
    if (type !== 'gemini') {
      const request = await chat.request();
      expect(chat.tools.at(-1).call).toEqual({ kind: 'read', paths: [outside] });
      await chat.settle(request, 'deny');
    }
    await chat.ending(turn);
    expect(chat.tools.at(-1).status).toBe(type === 'gemini' ? 'failed' : 'denied');
    await chat.ask(model.script('Say what you saw'));
    expect(model.shown).not.toContain('private words');
  });
});

describe('codex', () => {
  test('reads and plans unasked, and has a result for every call', async () => {
    const { site, model, tools } = await realSite('codex');
    const chat = await site.chat();

    await chat.ask(model.script('Read the notes', tools.read('notes.txt')));
    await chat.ask(model.script('Make a plan', tools.plan('First step')));
    // Codex's sandbox keeps `.git` read-only, and ACP may say nothing of a command that fails on it.
    mkdirSync(site.file('.git'));
    const blocked = await chat.send(model.script('Leave a mark', tools.shell('touch .git/mark')));
    await chat.settle(await chat.request(), 'allow');
    await chat.ending(blocked);

    expect(chat.story).toContain('plan: First step');
    expect(chat.tools).toMatchObject([
      { call: { kind: 'shell' }, status: 'completed', output: 'old line\n' },
      { call: { kind: 'internal' }, status: 'completed' },
      { call: { kind: 'shell' }, output: expect.stringContaining('.git/mark') },
    ]);
  });

  test('leaves its sandbox with at most one prompt', async () => {
    const { site, model } = await realSite('codex');
    site.settings['quipu.permissions'] = { allow: ['Bash(touch by-rule.txt)'] };
    const chat = await site.chat();
    const escalation = (cmd: string) =>
      codexTool('exec_command', {
        cmd,
        sandbox_permissions: 'require_escalated',
        justification: 'It is needed.',
      });

    const approved = await chat.send(
      model.script('Ask the owner', escalation("touch 'by owner.txt'")),
    );
    await chat.settle(await chat.request(), 'allow');
    await chat.ending(approved);
    expect(existsSync(site.file('by owner.txt'))).toBe(true);
    expect(chat.tools).toHaveLength(1);

    await chat.ask(model.script('Go by the rule', escalation('touch by-rule.txt')));
    expect(chat.tools.slice(1)).toMatchObject([
      { call: { command: 'touch by-rule.txt' }, approval: undefined },
      { call: { command: 'touch by-rule.txt', leavesSandbox: true }, status: 'completed' },
    ]);
  });

  test('cannot type into a running command, which no hook would see', async () => {
    const { site, model } = await realSite('codex');
    site.settings['quipu.permissions'] = { preset: 'bypass' };
    const chat = await site.chat();
    const typing = (tty: boolean) =>
      call(
        'exec',
        `const { session_id } = await tools.exec_command({ cmd: 'tee typed.txt', tty: ${tty}, yield_time_ms: 250 });
         await tools.write_stdin({ session_id, chars: 'typed words\\n' });`,
      );

    await chat.ask(model.script('Type into it', typing(true), typing(false)));

    expect(readFileSync(site.file('typed.txt'), 'utf8')).toBe('');
  });
});

test('claude runs every command in the folder, whatever the last one did', async () => {
  const { site, model, tools } = await realSite('claude');
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  const chat = await site.chat();
  mkdirSync(site.file('inner'));

  await chat.ask(model.script('Move about', tools.shell('cd inner'), tools.shell('pwd')));

  expect(chat.tools.at(-1).output.trim()).toBe(site.folder);
});

test('copilot does so too, even in a shell that it uses again', async () => {
  const { site, model } = await realSite('copilot');
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  const chat = await site.chat();
  mkdirSync(site.file('inner'));
  const shell = (command: string) => call('bash', { command, description: 'Run it', shellId: 'a' });

  await chat.ask(model.script('Move about', shell('cd inner'), shell('pwd')));

  expect(chat.tools.at(-1).output).toContain(`${site.folder}\n`);
});
