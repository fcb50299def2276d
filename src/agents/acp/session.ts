import { methods, RequestError, type ClientContext } from '@agentclientprotocol/sdk';
import { AgentError } from '../obstacle';
import { checked, forkSchema, newSessionSchema } from './answers';
import { describeRefusal } from './failure';
import type { SessionControls } from './session-controls';
import type { SessionRequest } from './session-request';
import { isSignedOut } from './sign-in';

/** Not yet in the stable part of ACP, and so not in the SDK's `methods` or capabilities. */
const FORK = 'session/fork';

const WANTED_BY = { mode: "Quipu's gate needs", model: 'its launch options name' };

/** A session to go on in or, with `isFork`, to go on from in a copy. */
export interface Previous {
  sessionId: string;
  isFork?: boolean;
}

type Opened = { sessionId: string; settings: unknown };
type Forgotten = { forgotten: string };

/** Goes on from `previous` if the agent can, else opens a new session. */
export async function openSession(
  agent: ClientContext,
  request: SessionRequest,
  previous: Previous | undefined,
  controls: SessionControls,
): Promise<{ sessionId: string; forgotten?: string }> {
  const outcome = previous && (await goOn(agent, request, previous));
  const { sessionId, settings } =
    outcome && 'sessionId' in outcome ? outcome : await create(agent, request);
  controls.onAnswer(settings);
  await insist(agent, sessionId, controls, 'mode', request.mode);
  await insist(agent, sessionId, controls, 'model', request.model);
  return { sessionId, ...(outcome && 'forgotten' in outcome && outcome) };
}

async function create(agent: ClientContext, { params }: SessionRequest): Promise<Opened> {
  const settings = await agent.request(methods.agent.session.new, params);
  return { sessionId: checked(newSessionSchema, settings).sessionId, settings };
}

async function goOn(
  agent: ClientContext,
  request: SessionRequest,
  { sessionId, isFork }: Previous,
): Promise<Opened | Forgotten> {
  try {
    return await (isFork ? fork : reopen)(agent, request, sessionId);
  } catch (error) {
    // Most agents answer an unknown id with a plain internal error, so any refusal counts.
    if (error instanceof RequestError && !isSignedOut(error)) {
      return { forgotten: describeRefusal(error) };
    }
    throw error;
  }
}

async function reopen(
  agent: ClientContext,
  { capabilities, params }: SessionRequest,
  sessionId: string,
): Promise<Opened | Forgotten> {
  const canResume = Boolean(capabilities.sessionCapabilities?.resume);
  if (!canResume && !capabilities.loadSession) {
    return { forgotten: 'The agent cannot reopen a session.' };
  }
  const method = canResume ? methods.agent.session.resume : methods.agent.session.load;
  return { sessionId, settings: await agent.request(method, { ...params, sessionId }) };
}

async function fork(
  agent: ClientContext,
  { capabilities, params }: SessionRequest,
  source: string,
): Promise<Opened | Forgotten> {
  const offered: Record<string, unknown> = capabilities.sessionCapabilities ?? {};
  if (!offered.fork) {
    return { forgotten: 'The agent cannot fork a session.' };
  }
  const settings = await agent.request(FORK, { ...params, sessionId: source });
  const { sessionId } = checked(forkSchema, settings);
  // Two agents in one session would each write into the other's conversation.
  return sessionId === source
    ? { forgotten: 'The agent made no copy of the session.' }
    : { sessionId, settings };
}

/** An agent that refuses the mode must not be used, nor should one answer with another model. */
async function insist(
  agent: ClientContext,
  sessionId: string,
  controls: SessionControls,
  kind: keyof typeof WANTED_BY,
  value: string | undefined,
): Promise<void> {
  const selector = controls[kind];
  if (value === undefined || !selector || selector.current === value) {
    return;
  }
  try {
    await controls.set(agent, sessionId, selector, value);
  } catch (error) {
    if (error instanceof RequestError && !isSignedOut(error)) {
      const message = `The agent refused the ${kind} "${value}", which ${WANTED_BY[kind]}: ${describeRefusal(error)}`;
      throw new AgentError({ kind: 'failed', message });
    }
    throw error;
  }
}
