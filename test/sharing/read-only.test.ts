import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readAll } from '../../src/ledger/reader';
import type { Verb } from '../../src/ledger/verbs';
import { commandSchema, type Command } from '../../src/room/commands';
import { trustingSite } from '../support/guests';
import { answerOf } from '../support/knowledge';
import type { Peer } from '../support/peers';
import { postgresForFile } from '../support/postgres';
import { Site, until } from '../support/room';
import { sharedTeam, synced } from '../support/shared-team';
import { Member, useTool } from '../support/team';
import { arm } from '../support/watches';
import { runKnot, seenBy, writeRig } from './peer-views';

const server = postgresForFile();

const READING = ['earlierRows', 'readOutput', 'search', 'exportMarkdown', 'listCheckpoints'];
const TALKING = ['send', 'withdrawMessage'];

async function artifactOf({ ledger }: Peer, verb: Verb): Promise<string> {
  return (await until(async () => (await readAll(ledger.store, { verbs: [verb] })).at(-1))).target
    .artifact;
}

/** Gives the peer one of everything that could be answered, ended or taken up again. */
async function getBusy(bob: Peer) {
  const { room, site } = bob;
  const ada = await Member.add(room, 'Ada', { activation: 'active' });
  await Member.add(room, 'Bo');
  const chat = await ada.start();
  const done = await chat.send('write a.txt a');
  const remember = { rules: ['Bash(deploy)'], for: 'room' as const };
  const allow = { type: 'settle', decision: 'allow', place: 'panel', remember } as const;
  await room.run({ ...allow, approval: await chat.request() });
  await chat.ending(done);
  await useTool(chat, 'broadcast-message', { content: 'Unread.' });
  const watch = await arm(site, chat);
  await chat.send('write b.txt b');
  const approval = await chat.request();
  const queued = await chat.send('say Later.');
  const { shell } = await room.run({ type: 'runShell', scope: chat.scope, command: 'echo a' });
  await (await bob.chat()).send('question');
  const question = await artifactOf(bob, 'question.asked');
  const rule = await artifactOf(bob, 'rule.remembered');
  const run = await runKnot(bob);
  return { agent: ada.id, chat, done, watch, approval, queued, shell, question, rule, run };
}

async function ownRecords({ ledger }: Peer): Promise<string[]> {
  await ledger.flush();
  return (await readAll(ledger.store, { home: ledger.home })).map(({ verb }) => verb);
}

describe('all that a member has open', () => {
  it('starts nothing here, and no command or tool acts on it', async () => {
    const site = trustingSite();
    writeRig(site);
    const [ann, bob] = await sharedTeam(
      await server.newDatabase(),
      { name: 'Ann', site },
      { name: 'Bob', site: new Site('--tools'), role: 'owner' },
    );
    const before = await ownRecords(ann);
    const theirs = await getBusy(bob);
    const { agent, done, queued, run } = theirs;
    await synced(ann, bob);

    await ann.reopen();
    await ann.room.run({ type: 'launch' });
    await ann.room.run({ type: 'loadRig' });
    await synced(ann);

    expect(seenBy(ann, theirs.chat)).toMatchObject({ waitsFor: 'approval' });
    expect(ann.view).toMatchObject({ agents: [], approvals: [], remembered: [], watches: [] });
    expect(ann.view.rig.active).toMatchObject({ isEnabled: false, queue: [] });
    expect([existsSync(ann.site.file('a.txt')), ann.site.pids]).toEqual([false, []]);
    expect(await ownRecords(ann)).toEqual(before);

    // From the schema, so that a command which is added later is tried too.
    const names = { scope: theirs.chat.scope, agent };
    for (const { shape } of commandSchema.options) {
      const type = shape.type.value;
      const field = Object.keys(names).find((each) => each in shape);
      if (field && ![...READING, ...TALKING].includes(type)) {
        const command = { type, [field]: names[field] } as Command;
        await expect(ann.room.run(command), type).rejects.toThrow('only Bob can');
      }
    }
    expect(await ownRecords(ann)).toEqual(before);

    // Nor does it help to name a conversation of our own beside the member's id.
    const ours = await ann.chat();
    const { scope } = ours;
    const place = 'panel';
    const opened = await ownRecords(ann);
    const commands: Command[] = [
      { type: 'settle', approval: theirs.approval, decision: 'allow', place },
      { type: 'answer', scope, question: theirs.question },
      { type: 'revokeRule', id: theirs.rule },
      { type: 'cancelWatch', scope, watch: theirs.watch },
      { type: 'editQueued', scope, turn: queued, text: 'Mine' },
      { type: 'dropQueued', scope, turn: queued },
      { type: 'withdrawMessage', scope: theirs.chat.scope, turn: queued },
      { type: 'sendAgain', scope, turn: done, place },
      { type: 'checkpoint', scope, turn: done, name: 'Mine' },
      { type: 'rewind', scope, what: 'both', point: { before: done } },
      { type: 'keepChanges', subject: { turn: done } },
      { type: 'reverseChanges', subject: { turn: done }, direction: 'undo', token: '' },
      { type: 'orderAgents', agents: [agent] },
    ];
    for (const command of commands) {
      await expect(ann.room.run(command), command.type).rejects.toThrow();
    }
    await ann.room.run({ type: 'discardShell', scope, shell: theirs.shell });
    expect(await ownRecords(ann)).toEqual(opened);

    expect((await answerOf(ours, 'list-agents')).agents).toEqual([]);
    const uses: [string, object, string][] = [
      ['send-message', { to: agent, content: 'Hi' }, 'No agent that you can reach'],
      ['close-agent', { target: agent }, 'No agent that you can reach'],
      ['broadcast-message', { content: 'Hi' }, 'Nothing was sent'],
      ['check-messages', {}, 'You have no messages'],
      ['unwatch', { name: 'log' }, 'There is no watch'],
    ];
    for (const [name, input, answer] of uses) {
      expect((await useTool(ours, name, input)).output, name).toContain(answer);
    }

    await ann.room.run({ type: 'enableRig', consent: ann.view.rig.active.consent?.token });
    await expect(ann.room.run({ type: 'retryRun', id: run.id })).rejects.toThrow('has no run');
    await ann.room.run({ type: 'cancelRuns', ids: [run.id] });
    const ofRun = { home: ann.home, artifacts: [`strand:${run.id}`] };
    expect(await readAll(ann.ledger.store, ofRun)).toEqual([]);

    await synced(ann, bob);
    expect(bob.view.approvals).toMatchObject([{ id: theirs.approval }]);
    expect(bob.view.watches).toMatchObject([{ id: theirs.watch }]);
    expect(bob.view.rig.active.queue).toContainEqual(expect.objectContaining({ id: run.id }));
    expect([ann.site.warnings, bob.site.warnings]).toEqual([[], []]);
  });
});
