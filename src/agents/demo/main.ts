// The demo agent: a script with no model behind it, which speaks ACP on stdin and stdout.
import os from 'node:os';
import path from 'node:path';
import { Readable, Writable } from 'node:stream';
import { parseArgs } from 'node:util';
import {
  agent,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type AgentContext,
  type McpServer,
  type SessionConfigOption,
} from '@agentclientprotocol/sdk';
import { CONFLICT } from './conflict-scene';
import { Choices, STATUS, statusOf } from './controls';
import { playKnot, triggerIn } from './knot-scene';
import { Session } from './session';
import { TEAM, teamSceneFor } from './team-scene';
import { toolServerIn, toolsOf } from './tools';
import { playTurn } from './turn';
import { Voice } from './voice';

const stateFolder =
  process.env.QUIPU_DEMO_STATE ??
  path.join(os.tmpdir(), `quipu-demo-${process.getuid?.() ?? 'state'}`);

/** Where the pickers of each session start. */
const { values: presets } = parseArgs({
  strict: false,
  options: { model: { type: 'string' }, effort: { type: 'string' } },
});

/** The turn that is running in each session. */
const turns = new Map<string, AbortController>();
const chosen = new Map<string, Choices>();
const servers = new Map<string, McpServer[]>();

agent({ name: 'quipu-demo' })
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: 'quipu-demo', title: 'Demo agent (scripted)', version: '1' },
    agentCapabilities: {
      loadSession: true,
      sessionCapabilities: { list: {} },
      mcpCapabilities: { http: true },
    },
  }))
  .onRequest(methods.agent.session.new, async ({ params, client }) => {
    const session = await Session.create(stateFolder, params.cwd);
    servers.set(session.id, params.mcpServers);
    return { sessionId: session.id, configOptions: await advertise(client, session.id) };
  })
  .onRequest(methods.agent.session.list, async ({ params }) => {
    const all = await Session.list(stateFolder);
    return { sessions: all.filter(({ cwd }) => cwd === (params.cwd ?? cwd)) };
  })
  .onRequest(methods.agent.session.load, async ({ params, client }) => {
    const session = await loadSession(params.sessionId);
    servers.set(session.id, params.mcpServers);
    for (const update of session.replay()) {
      await client.notify(methods.client.session.update, { sessionId: session.id, update });
    }
    return { configOptions: await advertise(client, session.id) };
  })
  .onRequest(methods.agent.session.setConfigOption, ({ params }) => {
    const choices = choicesOf(params.sessionId);
    if (!choices.set(params.configId, params.value)) {
      throw RequestError.invalidParams(undefined, 'that choice is not on offer');
    }
    return { configOptions: choices.configOptions };
  })
  .onRequest(methods.agent.session.prompt, async ({ params, client, signal }) => {
    if (turns.has(params.sessionId)) {
      throw RequestError.invalidRequest(undefined, 'a turn is already running in this session');
    }
    const turn = new AbortController();
    const stopped = AbortSignal.any([turn.signal, signal]);
    turns.set(params.sessionId, turn);
    try {
      const session = await loadSession(params.sessionId);
      const texts = params.prompt.flatMap((block) => (block.type === 'text' ? [block.text] : []));
      await session.remember('user', texts.join('\n'));
      await answer(client, session, texts[0] ?? '', stopped);
    } catch (error) {
      if (!stopped.aborted) {
        throw error;
      }
    } finally {
      turns.delete(params.sessionId);
    }
    return { stopReason: stopped.aborted ? 'cancelled' : 'end_turn' };
  })
  .onNotification(methods.agent.session.cancel, ({ params }) => {
    turns.get(params.sessionId)?.abort();
  })
  .connect(
    ndJsonStream(
      Writable.toWeb(process.stdout),
      Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>,
    ),
  );

function answer(
  client: AgentContext,
  session: Session,
  prompt: string,
  stopped: AbortSignal,
): Promise<void> {
  const choices = choicesOf(session.id);
  const voice = new Voice(client, session, choices, stopped);
  if (prompt.split(/\s/, 1)[0] === `/${STATUS.name}`) {
    return voice.say(statusOf(session, choices));
  }
  const trigger = triggerIn(prompt);
  if (trigger) {
    return playKnot(trigger, voice, stopped);
  }
  const scene = teamSceneFor(prompt);
  const server = toolServerIn(servers.get(session.id) ?? []);
  return scene
    ? scene({ folder: session.folder, use: toolsOf(server, voice, stopped), voice, stopped })
    : playTurn(session, choices, voice, stopped);
}

/** Announces the slash commands, and answers with the pickers. */
async function advertise(client: AgentContext, sessionId: string): Promise<SessionConfigOption[]> {
  await client.notify(methods.client.session.update, {
    sessionId,
    update: {
      sessionUpdate: 'available_commands_update',
      availableCommands: [STATUS, TEAM, CONFLICT],
    },
  });
  return choicesOf(sessionId).configOptions;
}

function choicesOf(sessionId: string): Choices {
  const choices = chosen.get(sessionId) ?? new Choices(presets);
  chosen.set(sessionId, choices);
  return choices;
}

async function loadSession(id: string): Promise<Session> {
  const session = await Session.load(stateFolder, id);
  if (!session) {
    throw RequestError.resourceNotFound(id);
  }
  return session;
}
