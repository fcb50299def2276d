import type { AgentIdentity } from '../../ledger/agent';
import type { Speaker } from '../../ledger/discord-patches';
import type { ScopeState } from '../../ledger/folds/roster';
import { OWNER } from '../authors';
import { newTurnId } from '../ids';
import type { RoomParts } from '../parts';
import { findPrompt, parseLibrary } from '../prompts/setting';
import { expand, readersFor } from '../prompts/variables';
import { workplaceOf } from './lookup';

/** The agent's startup prompt with its variables filled in. Undefined if there is none to send. */
export async function startupPromptOf(
  parts: RoomParts,
  agent: AgentIdentity,
): Promise<string | undefined> {
  const { folder: room, env } = parts.site;
  const text = textOf(parts, agent);
  if (text === undefined) {
    return undefined;
  }
  const { folder } = workplaceOf(room, agent);
  const readers = readersFor({ ...agent, folder }, room, env);
  // It is sent without the user's choosing it, so it gets no clipboard.
  const expanded = await expand(text, { ...readers, clipboard: () => '' });
  return expanded.trim() === '' ? undefined : expanded;
}

/** Into a conversation that is open already, and empty. */
export async function sendStartupPrompt(
  parts: RoomParts,
  agent: AgentIdentity,
  { scope, position }: ScopeState,
  guest: Speaker | undefined,
): Promise<void> {
  const { ledger, state } = parts;
  const text = await startupPromptOf(parts, agent);
  if (text !== undefined) {
    await ledger.commit({
      author: OWNER,
      channel: scope,
      artifact: newTurnId(ledger.home),
      verb: 'channel.message',
      patch: { text, isStartup: true, guest },
      causes: [position.hash],
    });
    await state.caughtUp();
  }
}

function textOf(
  { settings, log }: RoomParts,
  { name, startupPrompt }: AgentIdentity,
): string | undefined {
  if (startupPrompt?.kind !== 'library') {
    return startupPrompt?.text;
  }
  const wanted = startupPrompt.prompt;
  const { prompts } = parseLibrary(settings.setting('quipu.prompts'));
  const found = findPrompt(prompts, wanted);
  if (!found) {
    log.warn(`${name} gets no startup prompt: "${wanted}" is no longer in the prompt library.`);
  }
  return found?.text;
}
