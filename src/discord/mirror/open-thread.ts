import { Serial } from '../../common/serial';
import { tipOf } from '../../ledger/read-frontier';
import type { CommandOf, Result } from '../../room/commands';
import type { AgentView } from '../../room/views';
import type { Bot, Self } from '../gateway/contract';
import { agentIn, readTitle } from '../lookup';
import { botNamed, type BridgeParts } from '../parts';
import { discordUrl } from '../urls';
import { createThread } from './create-thread';
import { renderThreadName } from './render/thread-name';

type Command = CommandOf<'mirrorToDiscord'>;
type Answer = Result<'mirrorToDiscord'>;

/** Two windows that ask at once must end up in one thread. */
const openings = new WeakMap<BridgeParts, Serial>();

/** Gives a conversation a thread, which the mirror then fills, or answers with the one it has. */
export function openThread(parts: BridgeParts, command: Command): Promise<Answer> {
  const serial = openings.get(parts) ?? new Serial();
  openings.set(parts, serial);
  return serial.run(() => open(parts, command));
}

async function open(parts: BridgeParts, { scope, bot: name }: Command): Promise<Answer> {
  const { ledger, links, settings } = parts;
  const agent = agentIn(parts.view(), scope);
  if (!agent) {
    throw new Error(`This room has no conversation "${scope}".`);
  }
  const link = links.of(scope);
  const linked = link && botNamed(parts, link.bot);
  if (link && linked) {
    const { guildId } = linked.self ?? (await connected(linked));
    return { url: discordUrl(guildId, link.threadId) };
  }

  const bot = chooseBot(parts, agent, name);
  const { guildId } = await connected(bot);
  await ledger.flush();
  // Before the title is read, so that any later one renames the thread.
  const since = await tipOf(ledger.store, scope);
  const title = await readTitle(parts, scope);
  const { channelId } = settings;
  const threadId = await createThread(parts, bot, renderThreadName(title, agent.name));
  await links.add({ scope, bot: bot.settings.name, threadId, channelId, since, hasHistory: true });
  return { url: discordUrl(guildId, threadId) };
}

function chooseBot({ bots }: BridgeParts, agent: AgentView, name: string | undefined): Bot {
  const speaksFor = ({ settings }: Bot): boolean =>
    (settings.agent ?? settings.name).toLowerCase() === agent.name.toLowerCase();
  const hasType = ({ settings }: Bot): boolean => settings.agentType === agent.type;
  const bot =
    name === undefined
      ? (bots.find(speaksFor) ?? bots.find(hasType) ?? bots[0])
      : botNamed({ bots }, name);
  if (!bot) {
    const names = bots.map(({ settings }) => `"${settings.name}"`).join(', ');
    throw new Error(`This room has no Discord bot "${name ?? ''}". It has ${names}.`);
  }
  return bot;
}

/** It waits for a login that is under way, but not for an outage to pass. */
async function connected(bot: Bot): Promise<Self> {
  while (bot.connection.state === 'connecting') {
    await new Promise<void>((resolve, reject) => {
      const listening = bot.onDidChange(() => {
        listening.dispose();
        resolve();
      });
      // This is how a bot tells that it is closed.
      bot.connected().then(() => resolve(), reject);
    });
  }
  const { connection, settings } = bot;
  if (connection.state !== 'connected') {
    throw new Error(`The Discord bot "${settings.name}" is not connected. ${connection.reason}`);
  }
  return bot.connected();
}
