// The least that a chat can do: it appends the agent's text, unparsed and unsaved, in 16 ms batches.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { SessionNotification } from '@agentclientprotocol/sdk';
import * as vscode from 'vscode';

const BATCH_MS = 16;

const PAGE = `<!doctype html>
<body style="margin: 0; height: 100vh; display: flex; flex-direction: column">
  <div id="bare" style="flex: 1; overflow: auto; white-space: pre-wrap"></div>
  <textarea aria-label="Message"></textarea>
  <script>
    const host = acquireVsCodeApi();
    const log = document.querySelector('div');
    const input = document.querySelector('textarea');
    input.onkeydown = (event) => {
      if (event.key === 'Enter') {
        event.preventDefault();
        host.postMessage(input.value);
        input.value = '';
        log.replaceChildren();
      }
    };
    onmessage = ({ data }) => {
      const batch = document.createElement('div');
      batch.textContent = data;
      log.append(batch);
      log.scrollTop = log.scrollHeight;
    };
  </script>
</body>`;

export function activate(context: vscode.ExtensionContext): void {
  const provider = {
    resolveWebviewView: (view: vscode.WebviewView) =>
      connect(view, context.asAbsolutePath('agent.js')),
  };
  context.subscriptions.push(vscode.window.registerWebviewViewProvider('bare.chat', provider));
}

function connect(view: vscode.WebviewView, program: string): void {
  const { webview } = view;
  const agent = spawn(process.execPath, [program]);
  view.onDidDispose(() => agent.kill());
  webview.options = { enableScripts: true };
  webview.html = PAGE;

  webview.onDidReceiveMessage((text: string) => {
    const params = { sessionId: 'bare', prompt: [{ type: 'text', text }] };
    agent.stdin.write(`${JSON.stringify({ id: 1, method: 'session/prompt', params })}\n`);
  });

  let batch = '';
  let timer: NodeJS.Timeout | undefined;
  createInterface({ input: agent.stdout }).on('line', (line) => {
    const update = (JSON.parse(line) as { params?: SessionNotification }).params?.update;
    if (update?.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      batch += update.content.text;
      timer ??= setTimeout(() => {
        void webview.postMessage(batch);
        batch = '';
        timer = undefined;
      }, BATCH_MS);
    }
  });
}
