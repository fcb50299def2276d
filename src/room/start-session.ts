import type { Agent } from '../agents/contract';
import { installAgent, launchAgent } from '../agents/launch';
import type { StartStep } from '../agents/obstacle';
import { unlessAborted } from '../agents/step';
import { messageOf } from '../common/errors';
import type { RoomParts } from './parts';
import { consentedServer } from './permissions/launch-consent';
import { existingFolder } from './team/details';
import { standingInstructions } from './team/instructions';
import { typeOptions, warnOfUnknownTypes } from './team/launch-options';
import { agentOf, member } from './team/lookup';
import { endDeactivation } from './team/roster';
import { sessionToContinue, type Session } from './turn/session';

/** What to do about an obstacle on the way to a session. */
export interface Remedy {
  install?: boolean;
  signIn?: string;
}

interface Start {
  remedy: Remedy;
  signal: AbortSignal;
  onStep: (step: StartStep) => void;
}

/** Launches the agent of a conversation as it is set up just now, and opens its session. */
export async function startSession(
  parts: RoomParts,
  scope: string,
  start: Start,
): Promise<Session> {
  const { remedy, signal } = start;
  const agent = await launch(parts, scope, start);
  try {
    if (remedy.signIn) {
      await agent.signIn(remedy.signIn, signal);
    }
    const previous = await sessionToContinue(parts, scope);
    const opened = await agent.openSession(previous?.sessionId, signal, previous);
    await unlessAborted(restoreChoices(parts, scope, agent), signal);
    return { agent, ...opened, isContinued: Boolean(previous) && opened.forgotten === undefined };
  } catch (error) {
    await agent.close();
    throw error;
  }
}

async function launch(parts: RoomParts, scope: string, start: Start): Promise<Agent> {
  const { remedy, signal, onStep } = start;
  const { identity } = member(parts.state, agentOf(parts.state, scope).id);
  const { type, options: flags } = identity;
  await endDeactivation(parts, identity.id);
  const site = { ...parts.site, folder: existingFolder(parts.site.folder, identity.folder) };
  if (remedy.install) {
    await installAgent(type, site, signal, onStep);
  }
  warnOfUnknownTypes(parts.settings, parts.log);
  const typeFlags = typeOptions(parts.settings, type);
  const server = await consentedServer(parts, type);
  const instructions = standingInstructions(identity, parts.settings, { hasTools: !identity.knot });
  const { tools, revoke } = identity.knot
    ? { tools: undefined, revoke: () => undefined }
    : await parts.toolServer.admit(scope);
  try {
    const agent = await launchAgent({
      type,
      server,
      flags,
      typeFlags,
      instructions,
      tools,
      site,
      signal,
      onStep,
    });
    agent.ended.then(revoke, revoke);
    return agent;
  } catch (error) {
    revoke();
    throw error;
  }
}

/** A new process does not know them. Its own default stands in for one that it no longer offers. */
async function restoreChoices(
  { state, log }: RoomParts,
  scope: string,
  agent: Agent,
): Promise<void> {
  for (const [picker, value] of Object.entries(state.scopes.get(scope)?.choices ?? {})) {
    await agent.choose(picker, value).catch((error: unknown) => log.warn(messageOf(error)));
  }
}
