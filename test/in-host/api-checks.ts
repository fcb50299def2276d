import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type * as vscode from 'vscode';
import type { QuipuExtension } from '../../api/quipu';
import { until } from './until';

/** The API as another extension gets it. `cli` makes the turns, as a client of this window. */
export function apiChecks(
  extension: vscode.Extension<QuipuExtension>,
  folder: string,
  cli: (...args: string[]) => Promise<string>,
): Record<string, () => Promise<void>> {
  const api = () => extension.exports.getApi(1);
  const conversation = async () => (await api().room(folder)).agents[0].conversations[0].id;
  const rows = async () => (await api().transcript(folder, await conversation())).rows;

  return {
    async 'the API has a version, and says what is wrong with a call'() {
      assert.throws(() => extension.exports.getApi(2 as 1), /has version 1 of its API, and not 2/);
      assert.deepEqual(await api().rooms(), [folder]);
      await assert.rejects(api().room(undefined), /The folder must be a string/);
      await assert.rejects(api().transcript(folder, 'nope'), /no conversation "nope"/);
      await assert.rejects(api().transcript(folder, await conversation(), 'x'), /"earlier"/);
      await assert.rejects(api().why(folder, 'abc'), /has no record abc/);
      await assert.rejects(api().whyLine(folder, 'a.txt', 0), /from 1/);
      assert.equal(await api().turn(folder, 'turn:nope'), undefined);
    },

    async 'the API tells of changes, despite a listener that fails, and follows a turn'() {
      const changed: string[] = [];
      const listeners = [
        api().onDidChange(() => assert.fail('A listener of another extension fails.')),
        api().onDidChange((change) => changed.push(change.folder)),
      ];
      const steps = 'write a.txt hello\nuntil go\nsay Done.';
      const asked = cli('ask', '--agent', 'scripted', '--yes', steps);
      await until('the call has ended', async () =>
        (await rows()).some((row) => row.kind === 'call' && row.status === 'completed'),
      );
      await until('a change is told', () => changed.includes(folder));
      listeners.forEach((listener) => listener.dispose());
      const { turn } = (await rows()).find((row) => row.kind === 'message');
      assert.equal((await api().turn(folder, turn)).status, 'running');

      writeFileSync(path.join(folder, 'go'), '');
      await asked;
      const ended = await api().turn(folder, turn);
      assert.equal(ended.status, 'replied');
      assert.deepEqual(ended.rows, await rows());
      assert.deepEqual(
        ended.rows.map(({ kind }) => kind),
        ['message', 'call', 'reply', 'ending'],
      );
    },

    async 'the API answers why, for a line and for a record'() {
      const [edit] = await api().whyLine(folder, 'a.txt', 1);
      assert.match(edit.sentence, /wrote this line/);
      const causes = await api().why(folder, edit.record);
      assert.equal(causes[0].verb, 'workspace.edit');
      assert.match(causes.find(({ verb }) => verb === 'channel.message').quote, /^write a\.txt/);
    },

    async 'the API pages a long conversation, without a gap or a repeat'() {
      await cli('ask', '--continue', 'many 120');
      const scope = await conversation();
      let page = await api().transcript(folder, scope);
      assert.ok(page.earlier);
      const all = [...page.rows];
      while (page.earlier) {
        page = await api().transcript(folder, scope, page.earlier);
        all.unshift(...page.rows);
      }
      const turns = all.filter((row) => row.kind === 'message').map(({ turn }) => turn);
      const byTurn = await Promise.all(turns.map((turn) => api().turn(folder, turn)));
      assert.deepEqual(
        all,
        byTurn.flatMap((turn) => turn.rows),
      );
    },

    async 'the API lists notes, with what has made them stale'() {
      const { agents } = await api().room(folder);
      assert.deepEqual(await api().knowledge(folder), []);
      const use = (tool: string, input: object) =>
        cli('ask', '--continue', '--yes', `tool ${tool} ${JSON.stringify(input)}`);
      await use('add-note', { body: 'The port is 80.' });
      const [{ id }] = await api().knowledge(folder);
      await use('add-note', { body: 'So it needs root.', derivedFrom: [id] });
      await use('invalidate-note', { id, reason: 'It is 8080.' });

      const [, derived] = await api().knowledge(folder);
      const author = { name: agents[0].name, role: 'agent' };
      assert.deepEqual(
        [derived.body, derived.author, derived.derivedFrom, derived.standing],
        ['So it needs root.', author, [id], 'stale'],
      );
      const { time } = derived.staleness;
      assert.deepEqual(derived.staleness, { source: id, by: author, time, reason: 'It is 8080.' });
    },

    async 'the API’s answers are copies'() {
      const room = await api().room(folder);
      room.agents[0].name = 'Changed';
      room.agents[0].conversations.length = 0;
      const [agent] = (await api().room(folder)).agents;
      assert.notEqual(agent.name, 'Changed');
      assert.equal(agent.conversations.length, 2);
    },
  };
}
