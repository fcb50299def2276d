import { describe, expect, test } from 'vitest';
import { partOf } from '../../src/ledger/artifacts';
import { memberArtifact } from '../../src/ledger/members/patches';
import { Shell } from '../cli/shell';
import { exchange, forge, sharedPeers, stranger } from '../support/peers';
import { until } from '../support/room';
import { lineOf, readTimeline } from '../support/timeline';

const RULE = { verb: 'rule.remembered', artifact: 'rule:1', patch: { rule: 'Bash' } };

/** Ann's room, with a member, a newcomer, and what the member and a stranger have forged. */
async function busyRoom() {
  const shell = new Shell();
  const peers = await sharedPeers({ name: 'Ann', site: shell }, 'Bob', {
    name: 'Cy',
    isAdmitted: false,
  });
  const [ann, bob] = peers;
  const chats = await Promise.all(peers.map((peer) => peer.chat()));
  const endings = await Promise.all(chats.map((chat, n) => chat.ask(`say Reply ${n}`)));
  await exchange(...peers);
  const key = await stranger();
  const intrusion = forge(bob.identity, {
    verb: 'turn.said',
    name: ann.view.agents[0].id,
    channel: chats[0].scope,
    artifact: partOf(endings[0].turn, 'text', 1),
    patch: { offset: 7, text: 'Injected' },
  });
  const promotion = forge(bob.identity, {
    verb: 'member.admitted',
    artifact: memberArtifact(ann.pin, bob.home),
    patch: { name: 'Bob', role: 'owner', canTalk: true },
  });
  // It would rename whoever is called "owner".
  const identity = { id: 'owner', name: 'Mallory', type: 'scripted' };
  const alias = forge(bob.identity, {
    verb: 'agent.identity',
    artifact: 'agent:owner',
    patch: identity,
  });
  await ann.ledger.receive([intrusion, promotion, alias, forge(key, RULE)]);
  return { shell, peers, key, intrusion, endings };
}

describe('a shared room', () => {
  test('names members and their agents in the timeline, and marks the unverified', async () => {
    const { peers, intrusion } = await busyRoom();
    const [ann, bob, cy] = peers;
    const agent = ann.view.agents[0].name;
    const items = await readTimeline(ann.room);

    expect(items.map(lineOf)).toEqual(
      expect.arrayContaining([
        'Owner > say Reply 0',
        `${agent} > Reply 0`,
        'Bob > say Reply 1',
        `${agent} (Bob) > Reply 1`,
        `[unverified] Newcomer ${cy.home.slice(0, 6)} > Reply 2`,
        '[unverified] Bob goes on > Injected',
      ]),
    );
    expect(items.flatMap(({ marks }) => marks.map(({ name }) => name))).not.toContain('imported');
    const { record, row } = await ann.room.run({ type: 'whyRecord', hash: intrusion.hash });
    expect(record.marks).toMatchObject([{ detail: 'it intrudes on what another machine hosts' }]);
    expect(row).toBeUndefined();

    await ann.remove(bob);
    await ann.admit(cy);
    expect((await readTimeline(ann.room)).map(lineOf)).toEqual(
      expect.arrayContaining([
        `[former member] ${agent} (Bob) > Reply 1`,
        `${agent} (Cy) > Reply 2`,
      ]),
    );
  });

  test('does so on the command line, without holding the room', async () => {
    const { shell, peers, key, intrusion, endings } = await busyRoom();
    const [ann, bob, cy] = peers;
    const [story, why, verify, entries] = await Promise.all([
      shell.quipu('timeline'),
      shell.quipu('why', endings[1].position.hash),
      shell.quipu('verify'),
      shell.timeline(),
    ]);

    expect(story.stdout).toMatch(/Bob +\[unverified: it intrudes on .* hosts\] > Injected/);
    expect(story.stdout).toMatch(
      /Newcomer \w{6} +\[unverified: its key awaits admission\] > Reply 2/,
    );
    expect(story.stdout).toMatch(/Unknown key \w{6} +\[unverified: its key is not admitted\]/);
    expect(why.stdout).toMatch(/\(Bob\) +ends its turn.*Bob +> say Reply 1/s);
    expect(entries).toHaveLength(await ann.ledger.store.count());
    expect(entries).toContainEqual(
      expect.objectContaining({ ...intrusion, unverified: 'intrusion' }),
    );

    expect(verify.code).toBe(0);
    const lines = verify.stdout.split('\n');
    expect(lines.filter((line) => line.startsWith('Suspicious:'))).toHaveLength(3);
    expect(verify.stdout).toContain(
      `(${bob.home}) has signed 1 record inside what another machine hosts. See ${intrusion.hash}.`,
    );
    expect(verify.stdout).toContain(`The key ${key.home} is not admitted and has not asked to be`);
    expect(lines.find((line) => line.includes(cy.home))).toMatch(
      /^The key \w+ awaits admission as "Cy"/,
    );
  });

  test('verifies while causes are on their way', async () => {
    const shell = new Shell();
    const [ann, bob] = await sharedPeers({ name: 'Ann', site: shell }, 'Bob');
    await ann.ledger.receive([forge(bob.identity, { ...RULE, causes: ['c'.repeat(64)] })]);
    const { code, stdout } = await shell.quipu('verify');

    expect(code).toBe(0);
    expect(stdout).toContain('1 synced record named a cause that has not arrived yet.');
  });

  test('keeps a bounded report, which is the same when it is rebuilt', async () => {
    const { peers } = await busyRoom();
    const [ann, , cy] = peers;
    const keys = await Promise.all(Array.from({ length: 30 }, stranger));
    const flood = keys.map((key, n) => forge(key, { ...RULE, artifact: `rule:x${n}` }));
    await ann.receiveShuffled([...flood, ...flood], 1);
    const live = await until(() => ann.view.unverified?.omitted === 14 && ann.view.unverified);

    expect(live.findings).toHaveLength(20);
    expect(live.findings.slice(0, 2).map(({ doubt }) => doubt)).toEqual(['intrusion', 'roster']);
    await ann.reopen();
    await expect.poll(() => ann.view.unverified).toEqual(live);
    await ann.admit(cy);
    await expect.poll(() => ann.view.unverified.omitted).toBe(13);
  });
});
