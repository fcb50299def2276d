import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { Readable, Writable } from 'node:stream';
import {
  client,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type SessionUpdate,
  type ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { onTestFinished } from 'vitest';
import { DIST, ROOT, tempFolder } from '../support/sandbox';

export type Decide = (call: ToolCallUpdate) => boolean | Promise<boolean>;

export function copyOfSample(): string {
  const folder = tempFolder();
  cpSync(path.join(ROOT, 'examples', 'sample'), folder, { recursive: true });
  return folder;
}

/** The built demo agent behind a bare ACP client, which notes all that it is told and asked. */
export async function startDemo(folder: string, decide: Decide, state = tempFolder()) {
  const child = spawn(process.execPath, [path.join(DIST, 'demo-agent.js')], {
    cwd: folder,
    env: { QUIPU_DEMO_STATE: state },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);

  const updates: SessionUpdate[] = [];
  const asked: ToolCallUpdate[] = [];
  const { agent } = client({ name: 'test' })
    .onNotification(methods.client.session.update, ({ params }) => void updates.push(params.update))
    .onRequest(methods.client.session.requestPermission, async ({ params }) => {
      asked.push(params.toolCall);
      const kind = (await decide(params.toolCall)) ? 'allow_once' : 'reject_once';
      const optionId = params.options.find((option) => option.kind === kind)?.optionId ?? '';
      return { outcome: { outcome: 'selected', optionId } };
    })
    .connect(
      ndJsonStream(
        Writable.toWeb(child.stdin),
        Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>,
      ),
    );
  await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION });

  const place = { cwd: folder, mcpServers: [] };
  return {
    updates,
    asked,
    kill,
    hangUp: () => {
      child.stdin.end();
      return exited;
    },
    open: async () => (await agent.request(methods.agent.session.new, place)).sessionId,
    load: (sessionId: string) => agent.request(methods.agent.session.load, { sessionId, ...place }),
    cancel: (sessionId: string) => agent.notify(methods.agent.session.cancel, { sessionId }),
    prompt: async (sessionId: string) => {
      const prompt = [{ type: 'text' as const, text: 'Go on' }];
      return (await agent.request(methods.agent.session.prompt, { sessionId, prompt })).stopReason;
    },
    reply: () => updates.map(replyIn).join(''),
  };
}

function replyIn(update: SessionUpdate): string {
  return update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text'
    ? update.content.text
    : '';
}
