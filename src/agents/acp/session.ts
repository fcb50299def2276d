import {
  methods,
  RequestError,
  type AgentCapabilities,
  type ClientContext,
  type InitializeResponse,
  type McpServer,
  type NewSessionRequest,
} from '@agentclientprotocol/sdk';
import type { ToolAccess } from '../contract';
import { AgentError } from '../obstacle';
import type { Gating } from '../types/agent-type';
import { checked, newSessionSchema } from './answers';
import { describeRefusal } from './failure';
import type { SessionControls } from './session-controls';
import { isSignedOut } from './sign-in';

export interface SessionRequest {
  capabilities: AgentCapabilities;
  /** Sent whenever a session is opened, since a gate that travels in `_meta` is not stored. */
  params: NewSessionRequest;
  /** The mode in which the agent's gate holds. */
  mode: string | undefined;
}

/** The one source of a gate's session settings, however the session comes about. */
export function sessionRequest(
  { meta, mode }: Gating,
  folder: string,
  greeting: InitializeResponse,
  tools?: ToolAccess,
): SessionRequest {
  const mcpServers = tools && takesTools(greeting) ? [serverOf(tools)] : [];
  return {
    capabilities: greeting.agentCapabilities ?? {},
    params: { cwd: folder, mcpServers, _meta: meta },
    mode,
  };
}

export function takesTools({ agentCapabilities }: InitializeResponse): boolean {
  return agentCapabilities?.mcpCapabilities?.http === true;
}

function serverOf({ name, url, token }: ToolAccess): McpServer {
  const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
  return { type: 'http', name, url, headers };
}

/** Goes on in `previous` if the agent still has it, else opens a new session. */
export async function openSession(
  agent: ClientContext,
  request: SessionRequest,
  previous: string | undefined,
  controls: SessionControls,
): Promise<{ sessionId: string; forgotten?: string }> {
  let forgotten: string | undefined;
  if (previous !== undefined) {
    const reopened = await reopen(agent, request, previous);
    if ('settings' in reopened) {
      controls.onAnswer(reopened.settings);
      await setMode(agent, previous, controls, request.mode);
      return { sessionId: previous };
    }
    forgotten = reopened.forgotten;
  }
  const created = await agent.request(methods.agent.session.new, request.params);
  const { sessionId } = checked(newSessionSchema, created);
  controls.onAnswer(created);
  await setMode(agent, sessionId, controls, request.mode);
  return { sessionId, forgotten };
}

async function reopen(
  agent: ClientContext,
  { capabilities, params }: SessionRequest,
  sessionId: string,
): Promise<{ settings: unknown } | { forgotten: string }> {
  const canResume = Boolean(capabilities.sessionCapabilities?.resume);
  if (!canResume && !capabilities.loadSession) {
    return { forgotten: 'The agent cannot reopen a session.' };
  }
  const method = canResume ? methods.agent.session.resume : methods.agent.session.load;
  try {
    return { settings: await agent.request(method, { ...params, sessionId }) };
  } catch (error) {
    // Most agents answer an unknown id with a plain internal error, so any refusal counts.
    if (error instanceof RequestError && !isSignedOut(error)) {
      return { forgotten: describeRefusal(error) };
    }
    throw error;
  }
}

/** An agent that refuses the mode must not be used. */
async function setMode(
  agent: ClientContext,
  sessionId: string,
  controls: SessionControls,
  mode: string | undefined,
): Promise<void> {
  const selector = controls.mode;
  if (mode === undefined || !selector || selector.current === mode) {
    return;
  }
  try {
    await controls.set(agent, sessionId, selector, mode);
  } catch (error) {
    if (error instanceof RequestError && !isSignedOut(error)) {
      const message = `The agent refused the mode "${mode}", which Quipu's gate needs: ${describeRefusal(error)}`;
      throw new AgentError({ kind: 'failed', message });
    }
    throw error;
  }
}
