// Runs inside the extension host, on an empty folder with a throw-away QUIPU_HOME. It checks what
// depends on the host's runtime: the store's worker, starting and ending agents, the bundled CLI.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import type { Address } from '../../src/extension/rooms/address';
import { isAlive } from '../support/alive';
import { agentPids, scriptedServer } from '../support/scripted-agent';

const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };
const PATIENCE_MS = 60_000;

export async function run(): Promise<void> {
  const extension = vscode.extensions.getExtension('quipu.quipu');
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const home = process.env.QUIPU_HOME;
  assert.ok(extension && folder && home, 'The suite needs Quipu, a folder and QUIPU_HOME.');
  const state = path.join(folder, 'agent');
  let address: Address | undefined;

  const checks: Record<string, () => Promise<void>> = {
    async 'activation writes nothing'() {
      await extension.activate();
      assert.equal(existsSync(home), false);
    },

    async 'every command of the manifest exists'() {
      const registered = await vscode.commands.getCommands();
      for (const { command } of extension.packageJSON.contributes.commands) {
        assert.ok(registered.includes(command), command);
      }
    },

    async 'a new conversation starts an agent of the default type'() {
      const settings = vscode.workspace.getConfiguration('quipu');
      const scripted = { ...scriptedServer(state), env: AS_NODE };
      await settings.update('agentServers', { scripted }, vscode.ConfigurationTarget.Global);
      await settings.update('defaultAgentType', 'scripted', vscode.ConfigurationTarget.Global);
      address = await vscode.commands.executeCommand('quipu.newConversation');
      assert.ok(address);
      await until('the agent runs', () => agentPids(state).some(isAlive));
    },

    async 'showing the latest conversation makes no other'() {
      assert.deepEqual(await vscode.commands.executeCommand('quipu.showConversation'), address);
    },

    async 'End Agent Process ends its process'() {
      await vscode.commands.executeCommand('quipu.closeAgent');
      await until('the agent is gone', () => !agentPids(state).some(isAlive));
    },

    async 'the command line reads what the editor recorded'() {
      const cli = path.join(extension.extensionPath, 'dist', 'cli.js');
      const { stdout } = await promisify(execFile)(process.execPath, [cli, 'timeline', '--json'], {
        cwd: folder,
        env: { ...process.env, ...AS_NODE },
      });
      assert.match(stdout, /"scope\.opened"/);
    },
  };

  for (const [name, check] of Object.entries(checks)) {
    console.log(`Checking that ${name}`);
    await check();
  }
  console.log(`All ${Object.keys(checks).length} in-host checks passed`);
}

async function until(what: string, isMet: () => boolean): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isMet()) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
    await sleep(50);
  }
}
