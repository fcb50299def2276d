import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openRoom } from '../../src/room/open-room';
import { done } from '../support/past-sessions';
import { approving } from '../support/real-agents/approving';
import { REPLY } from '../support/real-agents/model';
import { REAL_TYPES, writeFiles } from '../support/real-agents/prepare';
import { agentProcesses, realSite } from '../support/real-agents/site';
import { Chat, type Site } from '../support/room';

const SECRET = 'made-up-secret-51c9';

describe.each(REAL_TYPES)('%s', (type) => {
  test('lists a session that the room never saw, and goes on in it behind the gate', async () => {
    const { site, model, tools } = await realSite(type);
    writeFiles(site.folder, { 'private/plan.txt': `${SECRET}\n` });
    const plan = site.file('private/plan.txt');
    const steps = [
      tools.read(plan),
      tools.edit(plan, SECRET, `${SECRET} again`),
      tools.shell('echo grey'),
    ];
    await talkElsewhere(site, model.script('Remember the heron', ...steps));
    expect(model.wasEverSent(SECRET)).toBe(true);
    site.settings['quipu.permissions'] = { deny: ['Read(private/**)'] };
    const room = await site.open();
    const requestCount = model.received.length;

    const { sessions } = await done(room.run({ type: 'listSessions' }));
    expect(sessions).toEqual([
      { sessionId: expect.any(String), title: expect.any(String), time: expect.any(Number) },
    ]);
    const [{ sessionId }] = sessions;
    const { scope } = await done(room.run({ type: 'resumeSession', sessionId }));
    const chat = await Chat.watch(room, scope);

    expect(chat.story[0]).toMatch(/^message: Remember the heron/);
    expect(chat.rows.filter(({ kind }) => kind === 'message')).toHaveLength(1);
    expect(chat.story.slice(-2)).toEqual([`reply: ${REPLY}`, expect.stringContaining('📥')]);
    expect(chat.tools.at(-1)).toMatchObject({ status: 'completed' });
    expect(JSON.stringify(await site.records())).not.toContain(SECRET);
    expect(model.received).toHaveLength(requestCount);
    expect(await agentProcesses(site)).toEqual([]);

    const turn = await chat.send(model.script('Make a file', tools.shell('touch made.txt')));
    await chat.settle(await chat.request(), 'allow');
    await chat.ending(turn);

    expect(model.shown).toContain('Remember the heron');
    const started = (await site.records()).filter(({ verb }) => verb === 'session.started');
    expect(started.map(({ patch }) => patch)).toEqual([{ sessionId }]);
    const after = await done(room.run({ type: 'listSessions' }));
    expect(after.sessions).toMatchObject([{ sessionId, scope }]);
  });
});

/** In the same folder, but under another `QUIPU_HOME`, whose ledger the room does not have. */
async function talkElsewhere(site: Site, prompt: string): Promise<void> {
  const room = await openRoom({ ...site.options, home: path.join(site.root, 'other-home') });
  try {
    await approving(await Chat.begin(room), prompt);
  } finally {
    await room.close();
  }
}
