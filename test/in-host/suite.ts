// Runs inside the extension host, on an empty folder with a throw-away QUIPU_HOME. It checks what
// depends on the host's runtime: the store's worker, starting and ending agents, the bundled CLI.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import type { QuipuExtension } from '../../api/quipu';
import type { Address } from '../../src/extension/rooms/address';
import { isAlive } from '../support/alive';
import { agentPids, scriptedServer } from '../support/scripted-agent';
import { apiChecks } from './api-checks';
import { loadedLibraries } from './loaded-code';
import { until } from './until';

const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };
const OF_A_VIEW = /\.(focus|open|removeView|resetViewLocation|toggleVisibility)$/;

/** Each needs an argument that only a row or a link of Quipu's can give. */
const INTERNAL_COMMANDS = [
  'quipu.forkIntoWorktree',
  'quipu.knowledge.reveal',
  'quipu.offers.choose',
  'quipu.revealAgent',
  'quipu.review.open',
];

export async function run(): Promise<void> {
  const extension = vscode.extensions.getExtension<QuipuExtension>('quipu.quipu');
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const home = process.env.QUIPU_HOME;
  assert.ok(extension && folder && home, 'The suite needs Quipu, a folder and QUIPU_HOME.');
  const dist = path.join(extension.extensionPath, 'dist');
  const state = path.join(folder, 'agent');
  let address: Address | undefined;

  const cli = async (...args: string[]): Promise<string> => {
    const program = path.join(dist, 'cli.js');
    const options = { cwd: folder, env: { ...process.env, ...AS_NODE } };
    return (await promisify(execFile)(process.execPath, [program, ...args], options)).stdout;
  };

  const checks: Record<string, () => Promise<void>> = {
    async 'activation writes nothing'() {
      const quipu = (await extension.activate()).getApi(1);
      assert.deepEqual(await quipu.rooms(), []);
      await assert.rejects(quipu.room(folder), /in which Quipu has been used/);
      assert.equal(existsSync(home), false);
    },

    async 'activation loads neither SQLite nor Discord'() {
      assert.deepEqual(loadedLibraries(dist), []);
    },

    async 'every command of the manifest exists'() {
      const registered = await vscode.commands.getCommands();
      for (const { command } of extension.packageJSON.contributes.commands) {
        assert.ok(registered.includes(command), command);
      }
    },

    async 'no command is missing from the manifest, but those that only Quipu runs'() {
      const { commands, views } = extension.packageJSON.contributes;
      const declared = commands.map(({ command }: { command: string }) => command);
      // VS Code adds some for each view.
      const viewIds = Object.values<{ id: string }[]>(views).flatMap((all) =>
        all.map(({ id }) => id),
      );
      const undeclared = (await vscode.commands.getCommands())
        .filter((id) => id.startsWith('quipu.') && !declared.includes(id))
        .filter((id) => !viewIds.includes(id.replace(OF_A_VIEW, '')));
      assert.deepEqual(undeclared.sort(), INTERNAL_COMMANDS);
    },

    async 'a new conversation starts an agent of the default type'() {
      const settings = vscode.workspace.getConfiguration('quipu');
      const scripted = { ...scriptedServer(state, '--tools'), env: AS_NODE };
      await settings.update('agentServers', { scripted }, vscode.ConfigurationTarget.Global);
      await settings.update('defaultAgentType', 'scripted', vscode.ConfigurationTarget.Global);
      address = await vscode.commands.executeCommand('quipu.newConversation');
      assert.ok(address);
      await until('the agent runs', () => agentPids(state).some(isAlive));
    },

    async 'a room loads SQLite, and still not Discord'() {
      assert.deepEqual(loadedLibraries(dist), ['SQLite']);
    },

    async 'showing the latest conversation makes no other'() {
      assert.deepEqual(await vscode.commands.executeCommand('quipu.showConversation'), address);
    },

    async 'a command whose row was lost does not act on the current conversation'() {
      await vscode.commands.executeCommand('quipu.archiveConversation', undefined);
      assert.doesNotMatch(await cli('timeline', '--json'), /"scope\.archived"/);
    },

    async 'End Agent Process ends its process'() {
      await vscode.commands.executeCommand('quipu.closeAgent');
      await until('the agent is gone', () => !agentPids(state).some(isAlive));
    },

    async 'the command line reads what the editor recorded'() {
      assert.match(await cli('timeline', '--json'), /"scope\.opened"/);
    },

    ...apiChecks(extension, folder, cli),
  };

  for (const [name, check] of Object.entries(checks)) {
    console.log(`Checking that ${name}`);
    await check();
  }
  console.log(`All ${Object.keys(checks).length} in-host checks passed`);
}
