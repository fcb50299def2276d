import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../support/alive';
import { REPLY } from '../support/real-agents/model';
import { REAL_TYPES } from '../support/real-agents/prepare';
import { agentProcesses, LONG_COMMAND, longCommands, realSite } from '../support/real-agents/site';
import { until, type Site } from '../support/room';
import { DIST } from '../support/sandbox';

describe.each(REAL_TYPES)('%s, after Quipu was killed', (type) => {
  test('runs the call that was waiting once, when the owner allows it', async () => {
    const { site, model, tools } = await realSite(type);
    const command = 'echo ran | tee -a runs.txt';
    const quipu = site.sendElsewhere(model.script('Count the runs', tools.shell(command)));
    await until(async () => (await countRecords(site, 'tool.asked').catch(() => 0)) > 0);
    await kill(quipu);

    const chat = await site.chat();
    expect(chat.story).toEqual([
      'message: Count the runs',
      'tool: shell waiting',
      'ending: interrupted',
    ]);
    expect(existsSync(site.file('runs.txt'))).toBe(false);
    await chat.settle(await chat.request(), 'allow');

    expect(await until(() => chat.endings[1])).toMatchObject({ outcome: 'replied' });
    expect(readFileSync(site.file('runs.txt'), 'utf8')).toBe('ran\n');
    expect(await countRecords(site, 'tool.asked')).toBe(1);
  });

  test('goes on in the same session, behind the same gate, with no leftovers', async () => {
    const { site, model, tools } = await realSite(type);
    const first = startCli(site, 'ask', '--agent', type, model.script('Remember the heron'));
    expect(await once(first, 'exit')).toEqual([0, null]);
    const follow = model.script('Follow the notes', tools.shell(LONG_COMMAND));
    const second = startCli(site, 'ask', '--continue', '--yes', follow);
    await expect.poll(() => longCommands(site)).toHaveLength(1);
    const leftovers = (await agentProcesses(site)).map(({ pid }) => pid);
    await kill(second);

    const chat = await site.chat();
    await expect.poll(() => leftovers.filter(isAlive)).toEqual([]);
    const turn = await chat.send(model.script('Make a file', tools.shell('touch made.txt')));
    await chat.settle(await chat.request(), 'allow');
    await chat.ending(turn);

    // Copilot adds a warning of its own about the call that was cut short.
    expect(chat.story.filter((row) => !row.startsWith('reply: Warning'))).toEqual([
      'message: Remember the heron',
      `reply: ${REPLY}`,
      'ending: replied',
      'message: Follow the notes',
      'tool: shell abandoned',
      'ending: interrupted',
      'message: Make a file',
      'tool: shell completed',
      `reply: ${REPLY}`,
      'ending: replied',
    ]);
    expect(await countRecords(site, 'session.started')).toBe(1);
    expect(model.shown).toContain('Remember the heron');
  });
});

function startCli(site: Site, ...args: string[]): ChildProcess {
  const cli = spawn(process.execPath, [path.join(DIST, 'cli.js'), ...args], {
    cwd: site.folder,
    env: { ...site.env, QUIPU_HOME: site.home },
    stdio: 'ignore',
  });
  onTestFinished(() => void cli.kill('SIGKILL'));
  return cli;
}

async function kill(child: ChildProcess): Promise<void> {
  child.kill('SIGKILL');
  await once(child, 'exit');
}

async function countRecords(site: Site, verb: string): Promise<number> {
  return (await site.records()).filter((record) => record.verb === verb).length;
}
