import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { Site, until, type Chat } from '../support/room';
import { agentPids, scriptedServer } from '../support/scripted-agent';

function siteWithOffer() {
  const site = new Site();
  const theirs = path.join(site.root, 'theirs');
  const offer = (...flags: string[]) => {
    site.repositorySettings['quipu.agentServers'] = { scripted: scriptedServer(theirs, ...flags) };
  };
  offer();
  return { site, offer, theirPids: () => agentPids(theirs) };
}

function question(chat: Chat) {
  return until(() => {
    const { agent } = chat.status;
    return agent.state === 'blocked' && agent.obstacle.kind === 'needsConsent'
      ? agent.obstacle
      : undefined;
  });
}

async function answer(chat: Chat, isAccepted: boolean, launch?: string) {
  launch ??= (await question(chat)).launch;
  await chat.room.run({ type: 'consent', scope: chat.scope, launch, isAccepted });
}

describe('a launch command in the repository’s settings', () => {
  it('is shown, and runs only after consent, which a restart keeps', async () => {
    const { site, theirPids } = siteWithOffer();
    const chat = await site.chat();
    await chat.ask('say hello');
    expect((await question(chat)).command).toContain('theirs');
    expect([...theirPids(), ...site.pids]).toEqual([]);

    await answer(chat, true);
    await expect.poll(() => chat.story).toContain('reply: hello');
    await chat.room.close();
    await (await site.chat()).ask('say again');

    expect(theirPids()).toHaveLength(2);
    expect(site.pids).toEqual([]);
  });

  it('gives way to the user’s own when it is declined', async () => {
    const { site, theirPids } = siteWithOffer();
    const chat = await site.chat();
    await chat.ask('say hello');

    await answer(chat, false);

    await expect.poll(() => chat.story).toContain('reply: hello');
    expect(theirPids()).toEqual([]);
  });

  it('is asked about again if it changed after it was shown', async () => {
    const { site, offer, theirPids } = siteWithOffer();
    const chat = await site.chat();
    await chat.ask('say hello');
    const { launch } = await question(chat);

    offer('--forget');
    await answer(chat, true, launch);

    expect((await question(chat)).command).toContain('--forget');
    expect(theirPids()).toEqual([]);
  });
});
