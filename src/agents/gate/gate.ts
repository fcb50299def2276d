import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../common/errors';
import type { AgentSite, GateAnswer } from '../contract';
import { merged } from '../json';
import { AgentError } from '../obstacle';
import { ownNode } from '../process/own-node';
import type { Program } from '../program';
import { tailor, type Tailored, type Wishes } from '../tailoring/tailor';
import type { AgentType, Gating, Hook, HookDialect, HookMessage } from '../types/agent-type';
import { openChannel, type Channel } from './channel';
import { hookScript, type HookScript } from './hook-script';

/** Long enough for an owner who has gone home for the night. */
const HOOK_WAIT_SECONDS = 20 * 60 * 60;
const HOOK_MARGIN_SECONDS = 60 * 60;

/** Shortens that wait. It is read from the agent's environment, so each type can have its own. */
const WAIT_VARIABLE = 'QUIPU_HOOK_WAIT_SECONDS';

const NO_ANSWER: GateAnswer = {
  allow: false,
  reason: 'Quipu gave no answer, so the call was not run.',
};

/** What makes one agent process bring its calls to Quipu. */
export interface Gate extends Tailored, Pick<Gating, 'mode' | 'otherModes' | 'mcpServers'> {
  /** The agent's program as tailored, with the gate's arguments and environment. */
  program: Program;
  /** Whether calls come through a hook, whose answer has room for a reason. */
  hasHook: boolean;
  /** Removes the gate's files and channel. The agent must be gone first. */
  close(): Promise<void>;
}

export type HookHandler = (message: HookMessage, signal: AbortSignal) => Promise<GateAnswer>;

export async function openGate(
  type: AgentType,
  program: Program,
  site: AgentSite,
  onHook: HookHandler,
  wishes: Wishes = { flags: [] },
): Promise<Gate> {
  const folder = await makeFolder(path.join(site.scratch, 'gates'));
  let channel: Channel | undefined;

  const write = async (name: string, text: string): Promise<string> => {
    const file = path.join(folder, name);
    await writeFile(file, text, { mode: 0o600 });
    return file;
  };
  const openHook = async (dialect: HookDialect): Promise<Hook> => {
    const waitSeconds = hookWait(program.env);
    channel = await openChannel(folder, site.log, async (text, signal) => {
      const answer = await onHook(dialect.read(JSON.parse(text), site.folder), signal);
      return JSON.stringify(dialect.print(answer));
    });
    const script = scriptFor(channel, dialect, site.dist, waitSeconds);
    return {
      command: script.commandFor(await write(script.name, script.text)),
      timeoutSeconds: waitSeconds + HOOK_MARGIN_SECONDS,
    };
  };
  const close = async (): Promise<void> => {
    try {
      await channel?.close();
      await rm(folder, { recursive: true, force: true });
    } catch (error) {
      site.log.warn(`The files of a gate are left in ${folder}: ${messageOf(error)}`);
    }
  };

  try {
    const place = { folder: site.folder, writeFile: write };
    const tailored = await tailor(type, program, wishes, place);
    const { args, env } = tailored.program;
    const gating = (await type.gate?.({ ...place, args, env, openHook })) ?? {};
    const { meta, mode, otherModes, mcpServers } = gating;
    return {
      ...tailored,
      program: {
        ...program,
        args: [...args, ...(gating.args ?? [])],
        env: { ...env, ...gating.env, QUIPU_AGENT: '1' },
      },
      meta: tailored.meta ? merged(tailored.meta, meta ?? {}) : meta,
      mode,
      otherModes,
      mcpServers,
      hasHook: channel !== undefined,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

function hookWait(env: NodeJS.ProcessEnv): number {
  const seconds = Number(env[WAIT_VARIABLE] ?? HOOK_WAIT_SECONDS);
  if (!Number.isInteger(seconds) || seconds < 1 || seconds > HOOK_WAIT_SECONDS) {
    const message = `${WAIT_VARIABLE} must be a whole number from 1 to ${HOOK_WAIT_SECONDS}.`;
    throw new AgentError({ kind: 'failed', message });
  }
  return seconds;
}

function scriptFor(
  { address, token }: Channel,
  dialect: HookDialect,
  dist: string,
  waitSeconds: number,
): HookScript {
  const node = ownNode();
  const env = {
    ...node.env,
    // The agent's own options might load code into the hook, or make it print.
    NODE_OPTIONS: '',
    QUIPU_GATE_ADDRESS: address,
    QUIPU_GATE_TOKEN: token,
    QUIPU_GATE_WAIT_MS: String(waitSeconds * 1000),
  };
  const bundle = path.join(dist, 'gate-hook.js');
  const denial = JSON.stringify(dialect.print(NO_ANSWER));
  return hookScript({ command: node.command, bundle, env, denial }, process.platform);
}

/** One process runs a room at a time, so the folders of any other are left from a crash. */
async function makeFolder(gates: string): Promise<string> {
  await mkdir(gates, { recursive: true, mode: 0o700 });
  const prefix = `${process.pid}-`;
  const stale = (await readdir(gates)).filter((name) => !name.startsWith(prefix));
  await Promise.all(
    stale.map((name) => rm(path.join(gates, name), { recursive: true, force: true })),
  );
  return mkdtemp(path.join(gates, prefix));
}
