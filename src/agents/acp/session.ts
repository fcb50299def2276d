import {
  methods,
  RequestError,
  type AgentCapabilities,
  type ClientContext,
  type InitializeResponse,
  type NewSessionRequest,
  type ResumeSessionResponse,
} from '@agentclientprotocol/sdk';
import { AgentError } from '../obstacle';
import type { Gating } from '../types/agent-type';
import { checked, newSessionSchema } from './answers';
import { describeRefusal } from './failure';
import { isSignedOut } from './sign-in';

export interface SessionRequest {
  capabilities: AgentCapabilities;
  /** Sent whenever a session is opened, since a gate that travels in `_meta` is not stored. */
  params: NewSessionRequest;
  /** The mode in which the agent's gate holds. */
  mode: string | undefined;
}

type Settings = ResumeSessionResponse;

/** The one source of a gate's session settings, however the session comes about. */
export function sessionRequest(
  { meta, mode }: Gating,
  folder: string,
  { agentCapabilities = {} }: InitializeResponse,
): SessionRequest {
  return {
    capabilities: agentCapabilities,
    params: { cwd: folder, mcpServers: [], _meta: meta },
    mode,
  };
}

/** Goes on in `previous` if the agent still has it, else opens a new session. */
export async function openSession(
  agent: ClientContext,
  request: SessionRequest,
  previous: string | undefined,
): Promise<{ sessionId: string; forgotten?: string }> {
  let forgotten: string | undefined;
  if (previous !== undefined) {
    const reopened = await reopen(agent, request, previous);
    if ('settings' in reopened) {
      await setMode(agent, previous, reopened.settings, request.mode);
      return { sessionId: previous };
    }
    forgotten = reopened.forgotten;
  }
  const created = await agent.request(methods.agent.session.new, request.params);
  const { sessionId } = checked(newSessionSchema, created);
  await setMode(agent, sessionId, created, request.mode);
  return { sessionId, forgotten };
}

async function reopen(
  agent: ClientContext,
  { capabilities, params }: SessionRequest,
  sessionId: string,
): Promise<{ settings: Settings } | { forgotten: string }> {
  const canResume = Boolean(capabilities.sessionCapabilities?.resume);
  if (!canResume && !capabilities.loadSession) {
    return { forgotten: 'The agent cannot reopen a session.' };
  }
  const method = canResume ? methods.agent.session.resume : methods.agent.session.load;
  try {
    const settings = await agent.request<Settings | null>(method, { ...params, sessionId });
    return { settings: settings ?? {} };
  } catch (error) {
    // Most agents answer an unknown id with a plain internal error, so any refusal counts.
    if (error instanceof RequestError && !isSignedOut(error)) {
      return { forgotten: describeRefusal(error) };
    }
    throw error;
  }
}

/** An agent offers its modes in one of two ways. One that refuses the mode must not be used. */
async function setMode(
  agent: ClientContext,
  sessionId: string,
  { modes, configOptions }: Settings,
  mode: string | undefined,
): Promise<void> {
  if (mode === undefined) {
    return;
  }
  const option = configOptions?.find(({ category }) => category === 'mode');
  try {
    if (modes && modes.currentModeId !== mode) {
      await agent.request(methods.agent.session.setMode, { sessionId, modeId: mode });
    } else if (!modes && option && option.currentValue !== mode) {
      const change = { sessionId, configId: option.id, value: mode };
      await agent.request(methods.agent.session.setConfigOption, change);
    }
  } catch (error) {
    if (error instanceof RequestError && !isSignedOut(error)) {
      const message = `The agent refused the mode "${mode}", which Quipu's gate needs: ${describeRefusal(error)}`;
      throw new AgentError({ kind: 'failed', message });
    }
    throw error;
  }
}
