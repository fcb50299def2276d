import { existsSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { put } from '../support/files';
import { answer as answerRequest, sendAsGuest } from '../support/guests';
import { knot, profile } from '../support/rig';
import { Chat } from '../support/room';
import { RigShell } from './rig-shell';

const MANY = Object.fromEntries(Array.from({ length: 21 }, (_, n) => [`menus/${n}.md`, 'Soup']));

test('--until-idle runs what has changed, and why and the timeline cross the knots', async () => {
  const shell = new RigShell({
    ...knot('price', 'menus', [put('prices/all.txt', 'soup 6\n'), 'say Priced.']),
    ...knot('print', 'prices', [put('card.txt', 'Soup: 6\n'), 'say Printed.']),
    'rig/main-loom/broken.md': 'No frontmatter.',
    'menus/old.md': 'Older than the knot.',
  });
  shell.commit();
  const first = await shell.untilIdle();
  expect(first).toMatchObject({ code: 0, stdout: '' });
  expect(first.stderr).toMatch(/Folders: menus, prices\n {2}Tools that run unasked: Bash, Edit/);
  expect(first.stderr).toContain('broken.md:1: error: ');

  shell.write({ 'menus/lunch.md': 'Soup' });
  const second = await shell.untilIdle();
  expect(second.stdout.replace(/commit \w{10}/g, 'commit')).toBe(
    'completed  main-loom/price on menus/lunch.md (Created), commit\n' +
      'completed  main-loom/print on prices/all.txt (Created), commit\n',
  );
  expect(second.code).toBe(0);

  const [answer] = (await shell.quipu('why', 'card.txt:1')).stdout.split('\n\n');
  const steps = [
    'print wrote this line',
    'The rig prompted the knot print:',
    'prices/all.txt was created by price, which triggered the knot print',
    'price called Edit',
    'The rig prompted the knot price:',
    'menus/lunch.md was created while the rig was not running',
  ];
  expect(answer).toMatch(new RegExp(steps.join('.*'), 's'));
  expect((await shell.quipu('timeline')).stdout).toMatch(
    /enables the rig.*queues menus.lunch\.md.*> Priced\..*run of price on .* completed.*commits the run/s,
  );
  expect((await shell.quipu('ask', '--continue', 'Hi')).stderr).toContain('no conversation');
});

test.each(['SIGKILL', 'SIGTERM'] as const)(
  'after %s in mid-queue, every strand runs, and no finished one twice',
  async (signal) => {
    const shell = new RigShell({
      ...knot('quick', 'quick', ['say Done.']),
      ...knot('slow', 'slow', ['until go', 'say Done.']),
    });
    const run = shell.start('rig', 'run');
    await run.shows('Watching quick, slow');
    shell.write({ 'quick/a.md': 'A' });
    await run.shows('completed  main-loom/quick');
    shell.write({ 'slow/b.md': 'B', 'slow/c.md': 'C' });
    await run.shows('Running main-loom/slow');
    await expect.poll(() => shell.patchesOf('strand.queued')).toHaveLength(3);
    run.child.kill(signal);
    expect((await run.ended).code).toBe(signal === 'SIGTERM' ? 0 : null);

    shell.write({ go: '' });
    expect((await shell.untilIdle()).code).toBe(0);
    expect(shell.tiedOff('quick')).toEqual(['a.md']);
    expect(shell.tiedOff('slow').sort()).toEqual(['b.md', 'c.md']);
    expect(await shell.patchesOf('run.started')).toHaveLength(4);
  },
);

test('a cycle of two knots is stopped and named', async () => {
  const shell = new RigShell({
    ...knot('ping', 'a', ['run echo ping >> b/ball', 'say Ping.']),
    ...knot('pong', 'b', ['run echo pong >> a/ball', 'say Pong.']),
  });
  shell.configure({ 'quipu.rig.loopLimit': 1 });
  await shell.untilIdle();
  shell.write({ 'a/ball': 'serve\n' });
  const { code, stdout, stderr } = await shell.untilIdle();
  expect(stderr).toContain('Stopped the cycle ping → pong → ping');
  expect(stdout.match(/^completed/gm)).toHaveLength(2);
  expect(code).toBe(1);
});

test('a request is denied without a terminal and allowed by --yes, and a failed run fails', async () => {
  const shell = new RigShell({
    ...profile(),
    ...knot('check', 'menus', ['write out.txt new', 'say Done.']),
    ...knot('lost', 'notes', [], { 'agent-profile-ref': 'gone' }),
  });
  await shell.untilIdle();
  shell.write({ 'menus/a.md': 'A', 'notes/a.md': 'A' });
  const denied = await shell.untilIdle();
  expect(denied.stderr).toContain('Edit(out.txt): needs approval');
  expect(denied.stdout).toMatch(/^failed {2}main-loom\/lost .*'gone'/m);
  expect([denied.code, existsSync(shell.file('out.txt'))]).toEqual([1, false]);

  shell.write({ 'menus/b.md': 'B' });
  expect((await shell.untilIdle('--yes')).code).toBe(0);
  expect(existsSync(shell.file('out.txt'))).toBe(true);
});

test('--yes does not allow what a run asks for on behalf of a guest', async () => {
  const shell = new RigShell({
    ...knot('check', 'menus', ['write out.txt new', 'say Done.']),
    'menus/.keep': '',
  });
  const run = shell.start('rig', 'run', '--yes');
  await run.shows('Watching menus');
  const chat = await Chat.begin(await shell.join());

  await sendAsGuest(chat, 'write menus/lunch.md soup');
  await answerRequest(chat, 'allow');

  await run.shows('no terminal to ask on. It is on behalf of a guest.');
  await run.shows('main-loom/check on menus/lunch.md');
  expect(existsSync(shell.file('out.txt'))).toBe(false);
});

test('many changes at once stay held until --yes', async () => {
  const shell = new RigShell(knot('check', 'menus', [], { 'agent-profile-ref': 'gone' }));
  await shell.untilIdle();
  shell.write(MANY);
  const held = await shell.untilIdle();
  expect(held).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('--yes') });
  // Without a profile each run fails at once, which spares 21 agents.
  expect((await shell.untilIdle('--yes')).stdout.match(/^failed/gm)).toHaveLength(21);
});

test('--yes exempts only the first of many bursts from the cap on runs', async () => {
  const shell = new RigShell(knot('check', 'menus', [], { 'agent-profile-ref': 'gone' }));
  await shell.untilIdle();
  shell.write(MANY);
  const run = shell.start('rig', 'run', '--yes');
  const ends = () => run.stdout.match(/^failed/gm)?.length;
  await expect.poll(ends).toBe(21);
  // In one step, so that they come as one burst however slow the machine is.
  shell.write(Object.fromEntries(Object.keys(MANY).map((name) => [`more/${name}`, 'Stew'])));
  renameSync(shell.file('more'), shell.file('menus/more'));
  await expect.poll(ends).toBe(42);

  const queued = (await shell.patchesOf('strand.queued')) as { isOrdered?: boolean }[];
  expect(queued.filter(({ isOrdered }) => isOrdered)).toHaveLength(21);
});

test.runIf(process.platform === 'linux')('a terminal is asked about many changes', async () => {
  const shell = new RigShell(knot('check', 'menus', []));
  await shell.untilIdle();
  shell.write(MANY);
  const run = shell.startOnTerminal('rig', 'run', '--until-idle');
  await run.answer('Run their knots?', 'n\n');
  expect((await run.ended).code).toBe(0);
  expect(await shell.patchesOf('strand.queued')).toEqual([]);
});

test('serve says what a run waits for, and "rig run" answers that', async () => {
  const shell = new RigShell({
    ...profile(),
    ...knot('check', 'menus', ['write out.txt new', 'say Done.']),
  });
  await shell.untilIdle();
  shell.write({ 'menus/a.md': 'A' });

  const serve = shell.start('serve');
  await serve.shows('The knot check waits for approval of Edit(out.txt).');
  expect(serve.stderr).toContain('Answer in the editor, or with "quipu rig run".');
  await shell.untilIdle('--yes');
  await serve.shows('completed  main-loom/check on menus/a.md');

  const chat = await Chat.begin(await shell.join());
  await chat.send('run touch one');
  await serve.shows('waits for approval of Bash(touch one). Answer in the editor.');
});

test('serve names a run’s question, which "rig run" declines', async () => {
  const shell = new RigShell(knot('check', 'menus', ['question', 'say Done.']));
  await shell.untilIdle();
  shell.write({ 'menus/a.md': 'A' });

  const serve = shell.start('serve');
  await serve.shows('Answer in the editor, or decline with "quipu rig run".');
  expect(serve.stderr).toMatch(/The knot check asks ".+"/);
  await shell.untilIdle();
  await serve.shows('completed  main-loom/check on menus/a.md');
});

test('as a client it enables the rig, consents to more, and goes on after a takeover', async () => {
  const shell = new RigShell(knot('check', 'menus', ['say Done.']));
  const serve = shell.start('serve');
  await serve.shows('runs nothing until you enable it');
  const run = shell.start('rig', 'run');
  await run.shows('Watching menus');
  shell.write(profile({ tools: 'web' }));
  await run.shows('Tools that run unasked: Web');
  shell.write({ 'menus/a.md': 'A' });
  await serve.shows('completed  main-loom/check on menus/a.md');
  await run.shows('completed  main-loom/check on menus/a.md');

  serve.child.kill();
  await run.shows('taken the room over');
  shell.write({ 'menus/b.md': 'B' });
  await run.shows('completed  main-loom/check on menus/b.md');
  run.child.kill('SIGINT');
  expect((await run.ended).code).toBe(0);
  expect(shell.tiedOff('check')).toEqual(['a.md', 'b.md']);
});
