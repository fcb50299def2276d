import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { done, givePast } from '../support/past-sessions';
import { Chat, Site, until, viewOf } from '../support/room';
import { scriptedServer, sessionsSeen } from '../support/scripted-agent';

describe('listing the sessions of an agent', () => {
  test('gives those of the folder from every page, newest first, and leaves nothing', async () => {
    const site = new Site('--lists');
    const { folder } = site;
    const link = path.join(site.root, 'link');
    symlinkSync(folder, link);
    givePast(site.agentState, [
      { sessionId: 'old', cwd: folder, title: 'Two\nlines', updatedAt: '2026-01-01T00:00:00Z' },
      { sessionId: 'elsewhere', cwd: site.root, title: 'Another project' },
      { sessionId: 'bare', cwd: folder, title: null, updatedAt: 'some day' },
      { sessionId: 'malformed', cwd: undefined },
      { sessionId: 'new', cwd: link, title: '🐦'.repeat(200), updatedAt: '2026-02-01T00:00:00Z' },
    ]);
    const room = await site.open();

    expect(await done(room.run({ type: 'listSessions' }))).toEqual({
      folder,
      hasMore: false,
      sessions: [
        { sessionId: 'new', title: `${'🐦'.repeat(99)}…`, time: Date.UTC(2026, 1) },
        { sessionId: 'old', title: 'Two lines', time: Date.UTC(2026, 0) },
        { sessionId: 'bare', title: 'Session bare' },
      ],
    });
    expect(site.pids.map(isAlive)).toEqual([false]);
    expect(sessionsSeen(site.agentState)).toEqual([]);
    expect(await site.records()).toEqual([]);
  });

  test('is of the folder that the agent works in', async () => {
    const site = new Site('--lists');
    mkdirSync(site.file('api'));
    givePast(site.agentState, [
      { sessionId: 'top', cwd: site.folder },
      { sessionId: 'below', cwd: site.file('api') },
    ]);
    const room = await site.open();
    const details = { name: 'API', type: 'scripted', folder: 'api' };
    const { agent } = await room.run({ type: 'addAgent', details });

    const { sessions } = await done(room.run({ type: 'listSessions', agent }));

    expect(sessions).toMatchObject([{ sessionId: 'below' }]);
    await expect(room.run({ type: 'resumeSession', agent, sessionId: 'top' })).rejects.toThrow(
      `API has no session "top" for ${site.file('api')}.`,
    );
  });

  test('stops at an agent that has ever more pages, and says so', async () => {
    const site = new Site('--lists');
    const many = Array.from({ length: 402 }, (_, n) => ({ sessionId: `s${n}`, cwd: site.folder }));
    givePast(site.agentState, many);

    const list = await done((await site.open()).run({ type: 'listSessions' }));

    expect(list.sessions).toHaveLength(400);
    expect(list.hasMore).toBe(true);
  });

  test('marks the sessions of the room’s conversations, even before their first turn', async () => {
    const site = new Site('--lists');
    const spoken = await site.chat();
    const { room } = spoken;
    await spoken.ask('Plan the trip');
    await room.run({ type: 'closeAgent', scope: spoken.scope, place: 'panel' });
    const silent = await Chat.begin(room);
    await room.run({ type: 'start', scope: silent.scope });

    const { sessions } = await done(room.run({ type: 'listSessions' }));

    expect(sessions).toMatchObject([
      { scope: silent.scope },
      { scope: spoken.scope, title: 'Plan the trip' },
    ]);
  });

  test('works for the demo agent, and from a window that does not hold the room', async () => {
    const site = new Site();
    site.settings['quipu.defaultAgentType'] = 'demo';
    const chat = await Chat.begin(await site.join());
    await chat.ask('/status');

    const { sessions } = await done((await site.join()).run({ type: 'listSessions' }));

    expect(sessions).toMatchObject([{ scope: chat.scope, time: expect.any(Number) }]);
  });
});

describe('what is in the way', () => {
  async function obstacleIn(site: Site) {
    const result = await (await site.open()).run({ type: 'listSessions' });
    expect(site.pids.filter(isAlive)).toEqual([]);
    return result.outcome === 'blocked' ? result.obstacle : result;
  }

  test('an agent that cannot list', async () => {
    expect(await obstacleIn(new Site())).toEqual({
      kind: 'failed',
      message: 'scripted cannot list its sessions: it does not offer session/list over ACP.',
    });
  });

  test('an agent that is signed out', async () => {
    const site = new Site('--lists', '--signed-out');
    expect(await obstacleIn(site)).toMatchObject({ kind: 'signedOut' });
  });

  test('an agent that is not installed', async () => {
    const site = new Site();
    site.settings['quipu.agentServers'] = { scripted: { command: site.file('no-such-agent') } };
    expect(await obstacleIn(site)).toMatchObject({ kind: 'missing' });
  });

  test('a command of the repository’s, which does not run without consent', async () => {
    const site = new Site();
    const scripted = scriptedServer(site.agentState, '--lists');
    site.repositorySettings['quipu.agentServers'] = { scripted };
    expect(await obstacleIn(site)).toMatchObject({ kind: 'needsConsent' });
    expect(site.pids).toEqual([]);
  });
});

describe('an errand that hangs', () => {
  test('can be cancelled while it lists', async () => {
    const site = new Site('--slow-start');
    const room = await site.open();
    const listing = room.run({ type: 'listSessions', errand: 'look' });
    const pid = await until(() => site.pids[0]);

    await room.run({ type: 'cancelErrand', errand: 'look' });

    expect(isAlive(pid)).toBe(false);
    expect(await listing).toEqual({ outcome: 'cancelled' });
  });

  test('can be cancelled while it reads, and opens no conversation', async () => {
    const site = new Site('--lists');
    givePast(site.agentState, [{ sessionId: 'slow', cwd: site.folder, replay: ['hang'] }]);
    const room = await site.open();
    const resuming = room.run({ type: 'resumeSession', sessionId: 'slow', errand: 'read' });
    await until(() => sessionsSeen(site.agentState)[0]);

    await room.run({ type: 'cancelErrand', errand: 'read' });

    expect(await resuming).toEqual({ outcome: 'cancelled' });
    expect(viewOf(room).agents).toEqual([]);
  });

  test('ends with the room', async () => {
    const site = new Site('--slow-start');
    const room = await site.open();
    const failure = room.run({ type: 'listSessions' }).catch((error: Error) => error.message);
    const pid = await until(() => site.pids[0]);

    await room.close();

    expect(isAlive(pid)).toBe(false);
    expect(await failure).toContain('is closed');
  });
});
