import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { Site, until } from '../support/room';

describe('the gate', () => {
  it('lets a read inside the folder pass, and records why', async () => {
    const site = new Site();
    writeFileSync(site.file('notes.txt'), 'plain text');
    const chat = await site.chat();

    await chat.ask('read notes.txt');

    expect(chat.tools).toMatchObject([
      {
        status: 'completed',
        rule: 'the preset "ask": a read inside the folder',
        approval: undefined,
      },
    ]);
  });

  it.each(['../secret.txt', 'link.txt'])(
    'asks about a read that leads outside: %s',
    async (name) => {
      const site = new Site();
      writeFileSync(path.join(site.root, 'secret.txt'), 'secret');
      symlinkSync(path.join(site.root, 'secret.txt'), site.file('link.txt'));
      const chat = await site.chat();

      await chat.send(`read ${name}`);
      await chat.request();

      expect(chat.tools[0].rule).toContain('a read outside the folder');
    },
  );

  it('holds an edit, showing its diff, until it is allowed', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('write new.txt hello');
    const request = await chat.request();
    expect(existsSync(site.file('new.txt'))).toBe(false);
    expect(chat.tools[0].diffs).toMatchObject([{ oldText: null, newText: 'hello\n' }]);
    await expect.poll(() => chat.status.activity).toBe('waiting');

    await chat.settle(request, 'allow');
    await chat.ending(turn);

    expect(readFileSync(site.file('new.txt'), 'utf8')).toBe('hello\n');
    expect(chat.view.approvals).toEqual([]);
  });

  it('has the approval on disk before the tool runs', async () => {
    const site = new Site();
    site.settings['quipu.permissions'] = { withoutDefaults: ['quipu-home'] };
    const chat = await site.chat();
    const copy = path.join(site.root, 'copy');
    const script = `fs.cpSync(process.argv[1], process.argv[2], { recursive: true, filter: (file) => !fs.statSync(file).isSocket() })`;
    const turn = await chat.send(`run node -e "${script}" "${site.ledgerFolder}" "${copy}"`);

    await chat.settle(await chat.request(), 'allow');
    await chat.ending(turn);

    const seenByTheTool = (await site.records(copy)).map((record) => record.verb);
    expect(seenByTheTool).toContain('tool.approved');
    expect(seenByTheTool).not.toContain('tool.executed');
  });

  it('does not run a denied command', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('run echo hi > made.txt');

    await chat.settle(await chat.request(), 'deny');
    await chat.ending(turn);

    expect(existsSync(site.file('made.txt'))).toBe(false);
    expect(chat.tools[0].status).toBe('denied');
  });
});

describe('a request', () => {
  it('is settled once when answers cross, and the later ones learn by whom', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('run node --eval 1');
    const request = await chat.request();

    const answers = await Promise.all([
      chat.settle(request, 'allow', 'notification'),
      chat.settle(request, 'deny', 'panel'),
      chat.settle(request, 'allow', 'panel'),
    ]);
    await chat.ending(turn);

    const settlement = { outcome: 'allowed', place: 'notification' };
    expect(answers).toMatchObject([
      { settlement, isStale: false },
      { settlement, isStale: true },
      { settlement, isStale: true },
    ]);
    const verbs = (await site.records()).map((record) => record.verb);
    expect(verbs.filter((verb) => /approved|denied/.test(verb))).toEqual(['tool.approved']);
  });

  it('can be open beside another, each with its own answer', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('both echo a > a.txt | echo b > b.txt');
    await until(() => chat.view.approvals.length === 2);
    const [first, second] = chat.view.approvals;

    await chat.settle(second.id, 'allow');
    await chat.settle(first.id, 'deny');
    await chat.ending(turn);

    expect(['a.txt', 'b.txt'].filter((name) => existsSync(site.file(name)))).toEqual(['b.txt']);
  });

  it('is withdrawn by Stop, and a late Allow runs nothing', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('run echo hi > late.txt');
    const request = await chat.request();

    const [, late] = await Promise.all([chat.stop(), chat.settle(request, 'allow')]);
    await chat.ending(turn);
    await chat.ask('say next');

    expect(late).toMatchObject({ settlement: { outcome: 'cancelled' }, isStale: true });
    expect(existsSync(site.file('late.txt'))).toBe(false);
    expect(site.prompts).toHaveLength(2);
  });

  it('starts no new turn when Stop overtakes an Allow', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('run echo hi > late.txt');
    const request = await chat.request();

    await Promise.all([chat.settle(request, 'allow'), chat.stop()]);
    await chat.ending(turn);
    await chat.ask('say next');

    expect(existsSync(site.file('late.txt'))).toBe(false);
    expect(chat.endings.map((row) => row.outcome)).toEqual(['stopped', 'replied']);
  });

  it('is withdrawn when its agent dies', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('run node --eval 1');
    await chat.request();

    process.kill(site.pids[0], 'SIGKILL');

    expect((await chat.ending(turn)).outcome).toBe('failed');
    await expect.poll(() => chat.tools[0].approval.settlement?.outcome).toBe('cancelled');
  });

  it('that was never made cannot be settled', async () => {
    const chat = await new Site().chat();

    await expect(chat.settle('call:nope/1', 'allow')).rejects.toThrow('No request "call:nope/1"');
  });
});
