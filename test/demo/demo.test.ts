import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { deferred } from '../../src/common/deferred';
import { tempFolder } from '../support/sandbox';
import { copyOfSample, startDemo, type Decide } from './demo-client';

const allowAll: Decide = () => true;
const leaveEditOpen: Decide = (call) => call.kind !== 'edit' || deferred<boolean>().promise;

describe('in the sample', () => {
  it('says that it is scripted, fixes the bug and reports the real test run', async () => {
    const folder = copyOfSample();
    const bill = path.join(folder, 'bill.js');
    const before = billIn(folder);
    expect(testsPass(folder)).toBe(false);
    const demo = await startDemo(folder, allowAll);

    expect(await demo.prompt(await demo.open())).toBe('end_turn');

    expect(testsPass(folder)).toBe(true);
    expect(demo.asked).toMatchObject([
      { kind: 'read', locations: [{ path: bill }] },
      {
        kind: 'edit',
        content: [{ type: 'diff', path: bill, oldText: before, newText: billIn(folder) }],
      },
      { kind: 'execute', rawInput: { command: 'node --test --test-reporter=spec' } },
    ]);
    expect(demo.reply()).toMatch(/scripted demo agent[^]*The tests pass/);
    expect(JSON.stringify(demo.updates)).toContain('✔ the shares add up to the bill');
    expect(demo.updates.map((update) => update.sessionUpdate)).toContain('agent_thought_chunk');
    expect(demo.updates.findLast((update) => update.sessionUpdate === 'plan')).toMatchObject({
      entries: Array(3).fill({ status: 'completed' }),
    });
    expect(readdirSync(folder).sort()).toEqual(readdirSync(copyOfSample()).sort());
  });

  it('proposes no edit the second time, and admits a failing test', async () => {
    const folder = copyOfSample();
    const demo = await startDemo(folder, allowAll);
    const session = await demo.open();
    await demo.prompt(session);
    appendFileSync(path.join(folder, 'bill.test.js'), "test('new', () => assert.fail());");

    await demo.prompt(session);

    expect(demo.asked.slice(3).map((call) => call.kind)).toEqual(['read', 'execute']);
    expect(demo.reply()).toMatch(/already fixed[^]*The tests fail/);
  });

  it.each([
    ['read', 1],
    ['edit', 2],
  ])('stops at a denied %s and changes nothing', async (kind, calls) => {
    const folder = copyOfSample();
    const demo = await startDemo(folder, (call) => call.kind !== kind);

    expect(await demo.prompt(await demo.open())).toBe('end_turn');

    expect(demo.asked).toHaveLength(calls);
    expect(demo.reply()).toContain('You denied that');
    expect(billIn(folder)).toBe(billIn(copyOfSample()));
  });

  it('does not overwrite what the user changed while it waited', async () => {
    const folder = copyOfSample();
    const demo = await startDemo(folder, (call) => {
      if (call.kind === 'edit') {
        writeFileSync(path.join(folder, 'bill.js'), 'my own work');
      }
      return true;
    });

    await demo.prompt(await demo.open());

    expect(billIn(folder)).toBe('my own work');
    expect(JSON.stringify(demo.updates)).toContain('bill.js has changed since the edit');
  });
});

describe('when interrupted', () => {
  it('stops on cancel while a request is unanswered', async () => {
    const folder = copyOfSample();
    const demo = await startDemo(folder, leaveEditOpen);
    const session = await demo.open();
    const turn = demo.prompt(session);
    await expect.poll(() => demo.asked).toHaveLength(2);

    await demo.cancel(session);

    expect(await turn).toBe('cancelled');
    expect(billIn(folder)).toBe(billIn(copyOfSample()));
  });

  it.each(['kill', 'hangUp'] as const)('makes the identical call again after a %s', async (end) => {
    const folder = copyOfSample();
    const state = tempFolder();
    const first = await startDemo(folder, leaveEditOpen, state);
    const session = await first.open();
    const lostTurn = expect(first.prompt(session)).rejects.toThrow();
    await expect.poll(() => first.asked).toHaveLength(2);
    await first[end]();
    await lostTurn;

    const second = await startDemo(folder, allowAll, state);
    await second.load(session);
    await expect.poll(second.reply).toBe(first.reply());
    await second.prompt(session);

    expect(second.asked.map((call) => call.kind)).toEqual(['edit', 'execute']);
    expect(second.asked[0]).toEqual({ ...first.asked[1], toolCallId: expect.any(String) });
    expect(testsPass(folder)).toBe(true);
  });

  it.each([randomUUID(), 'not an id'])('does not know a session that it never had', async (id) => {
    const demo = await startDemo(tempFolder(), allowAll);

    await expect(demo.load(id)).rejects.toMatchObject({ code: -32002 });
  });
});

describe('in another folder', () => {
  it('reads the README, adds a note once, and prints a version', async () => {
    const folder = tempFolder();
    for (const name of ['.env', 'app.py', 'README.md']) {
      writeFileSync(path.join(folder, name), `text of ${name}`);
    }
    const demo = await startDemo(folder, allowAll);
    const session = await demo.open();

    await demo.prompt(session);
    await demo.prompt(session);

    expect(demo.asked.map((call) => call.title)).toEqual([
      'Read README.md',
      'Create quipu-demo-note.md',
      'node --version',
      'Read README.md',
      'node --version',
    ]);
    expect(readFileSync(path.join(folder, 'quipu-demo-note.md'), 'utf8')).toContain(
      'safe to delete',
    );
    expect(JSON.stringify(demo.updates)).toContain(process.version);
  });

  it('reads nothing where there is only a hidden file', async () => {
    const folder = tempFolder();
    writeFileSync(path.join(folder, '.env'), 'KEY=dummy');
    const demo = await startDemo(folder, allowAll);

    await demo.prompt(await demo.open());

    expect(demo.asked.map((call) => call.kind)).toEqual(['edit', 'execute']);
  });
});

function billIn(folder: string): string {
  return readFileSync(path.join(folder, 'bill.js'), 'utf8');
}

function testsPass(folder: string): boolean {
  return spawnSync(process.execPath, ['--test'], { cwd: folder }).status === 0;
}
