import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentPids, scriptedServer } from '../support/scripted-agent';
import { Shell } from './shell';

const QUESTION = 'Accept this command?';

/** A shell in a repository whose settings have their own command for a type. */
function shellWithOffer(type = 'scripted') {
  const shell = new Shell();
  const state = path.join(shell.root, 'theirs');
  shell.configureRepository({ 'quipu.agentServers': { [type]: scriptedServer(state) } });
  return { shell, state };
}

test('--yes does not accept a repository’s launch command', async () => {
  const { shell, state } = shellWithOffer();
  const { code, stderr } = await shell.quipu('ask', '--yes', 'hi');
  expect(code).toBe(1);
  expect(stderr).toContain(`--state ${state}`);
  expect([...agentPids(state), ...shell.pids]).toEqual([]);
});

// The pseudo-terminal comes from util-linux.
describe.runIf(process.platform === 'linux')('on a terminal, a repository’s command', () => {
  test('is asked about in spite of --yes, and only once', async () => {
    const { shell, state } = shellWithOffer();
    const run = shell.startOnTerminal('ask', '--yes', 'say Hello');
    await run.answer(QUESTION, 'y\n');
    expect(await run.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('Hello') });

    expect((await shell.quipu('ask', 'hi')).code).toBe(0);
    expect(agentPids(state)).toHaveLength(2);
    expect((await shell.quipu('timeline')).stdout).toContain('accepts the repository’s command');
  });

  test('gives way to the user’s own when it is declined', async () => {
    const { shell, state } = shellWithOffer();
    const run = shell.startOnTerminal('ask', 'hi');
    await run.answer(QUESTION, 'n\n');
    expect((await run.ended).code).toBe(0);
    expect(shell.prompts).toHaveLength(1);
    expect(agentPids(state)).toEqual([]);
  });

  test('fails the turn when it is declined and the user has none', async () => {
    const { shell, state } = shellWithOffer('theirs');
    const run = shell.startOnTerminal('ask', '--agent', 'theirs', 'hi');
    await run.answer(QUESTION, 'n\n');
    const stdout = expect.stringContaining('You declined');
    expect(await run.ended).toMatchObject({ code: 1, stdout });
    expect(agentPids(state)).toEqual([]);
  });

  test('is left undecided by Enter alone', async () => {
    const { shell } = shellWithOffer();
    const run = shell.startOnTerminal('ask', 'hi');
    await run.answer(QUESTION, '\n');
    expect((await run.ended).code).toBe(1);
    expect(await shell.patchesOf('launch.decided')).toEqual([]);
  });
});
