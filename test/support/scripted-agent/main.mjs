// See ../scripted-agent.ts for what this agent does.
/* global AbortController */
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import { parseArgs } from 'node:util';
import { announceCommands, choose, configOptions } from './controls.mjs';
import { addToPast, pageOf, readPast, replay } from './past.mjs';
import { makeSteps } from './steps.mjs';
import { connect, scriptOfMail } from './team.mjs';
import { rpcError, serve } from './wire.mjs';

const { values: flags } = parseArgs({
  // In place of a built-in agent, it is also given the flags of that agent's gate.
  strict: false,
  options: {
    state: { type: 'string' },
    controls: { type: 'boolean' },
    tools: { type: 'boolean' },
    forks: { type: 'boolean' },
    lists: { type: 'boolean' },
    forget: { type: 'boolean' },
    'signed-out': { type: 'boolean' },
    'slow-start': { type: 'boolean' },
    login: { type: 'boolean' },
  },
});
const stateFile = (name) => path.join(flags.state, name);
const signIn = () => writeFileSync(stateFile('signed-in'), '');
const AUTH_METHODS = [
  { id: 'token', name: 'Use a token' },
  { id: 'terminal', name: 'Log in with a terminal', type: 'terminal', args: ['--login'] },
];
let cancel = new AbortController();

const handlers = {
  initialize() {
    if (flags['slow-start']) {
      return new Promise(() => {});
    }
    const agentCapabilities = {
      loadSession: true,
      promptCapabilities: { image: flags.controls },
      sessionCapabilities: { fork: flags.forks && {}, list: flags.lists && {} },
      mcpCapabilities: { http: flags.tools },
    };
    return { protocolVersion: 1, agentCapabilities, authMethods: AUTH_METHODS };
  },

  authenticate() {
    signIn();
    return {};
  },

  'session/new'(params) {
    enter(params);
    const sessionId = randomUUID();
    saveUnfinished(sessionId, []);
    if (flags.lists) {
      addToPast(stateFile('past.json'), { sessionId, cwd: params.cwd, updatedAt: new Date() });
    }
    return { sessionId, ...advertise(sessionId) };
  },

  'session/list'({ cursor }) {
    requireSignIn();
    return pageOf(readPast(stateFile('past.json')), cursor);
  },

  async 'session/load'(params) {
    const { sessionId } = params;
    enter(params);
    if (flags.forget || !existsSync(stateFile(sessionId))) {
      throw rpcError(-32002, 'Session not found');
    }
    const past = readPast(stateFile('past.json')).find((each) => each.sessionId === sessionId);
    if (past) {
      await replay(past);
    } else {
      makeSteps(sessionId, cancel.signal).say('REPLAYED HISTORY');
    }
    return advertise(sessionId);
  },

  'session/fork'(params) {
    if (flags.forget || !existsSync(stateFile(params.sessionId))) {
      throw rpcError(-32002, 'Session not found');
    }
    return handlers['session/new'](params);
  },

  'session/set_config_option'({ configId, value }) {
    choose(configId, value);
    return { configOptions: configOptions() };
  },

  'session/cancel'() {
    cancel.abort();
  },

  async 'session/prompt'({ sessionId, prompt }) {
    const blocks = prompt.filter(({ type }) => type === 'text').map(({ text }) => text);
    const seen = { sessionId, blocks, content: prompt };
    appendFileSync(stateFile('prompts.jsonl'), `${JSON.stringify(seen)}\n`);
    const first = prompt[0].text ?? 'say I got an attachment.';
    const script = scriptOf(first, sessionId);
    cancel = new AbortController();
    return { stopReason: await runScript(sessionId, script, cancel.signal) };
  },
};

mkdirSync(flags.state, { recursive: true });
if (flags.login) {
  signIn();
} else {
  appendFileSync(stateFile('pids'), `${process.pid}\n`);
  serve(handlers);
}

function scriptOf(prompt, sessionId) {
  if (prompt.includes('has now approved')) {
    return JSON.parse(readFileSync(stateFile(sessionId), 'utf8'));
  }
  if (prompt.startsWith('Watches have fired')) {
    const reports = prompt.split('\n').slice(1);
    return reports.flatMap((line) => (JSON.parse(line).prompt ?? 'say Seen.').split('\n'));
  }
  return prompt.startsWith('Other agents have written') ? scriptOfMail(prompt) : prompt.split('\n');
}

async function runScript(sessionId, script, cancelled) {
  const steps = makeSteps(sessionId, cancelled);
  for (const [index, line] of script.entries()) {
    const [name, ...words] = line.split(' ');
    if (['read', 'write', 'run'].includes(name)) {
      saveUnfinished(sessionId, script.slice(index));
    }
    const stopReason = Object.hasOwn(steps, name)
      ? await steps[name](words.join(' '))
      : steps.say(`You said: ${line}`);
    if (cancelled.aborted) {
      return 'cancelled';
    }
    if (stopReason) {
      return stopReason;
    }
  }
  return 'end_turn';
}

function advertise(sessionId) {
  if (!flags.controls) {
    return {};
  }
  announceCommands(sessionId);
  return { configOptions: configOptions() };
}

function saveUnfinished(sessionId, script) {
  writeFileSync(stateFile(sessionId), JSON.stringify(script));
}

function requireSignIn() {
  if (flags['signed-out'] && !existsSync(stateFile('signed-in'))) {
    throw rpcError(-32000, 'Authentication required');
  }
}

function enter({ cwd, mcpServers, sessionId }) {
  requireSignIn();
  connect(mcpServers);
  const seen = { cwd, mcpServers, from: sessionId };
  appendFileSync(stateFile('sessions.jsonl'), `${JSON.stringify(seen)}\n`);
}
