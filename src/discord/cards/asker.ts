import type { RoomView } from '../../room/views';
import { agentIn, titleIn } from '../lookup';
import { botNamed, type BridgeParts } from '../parts';
import { discordUrl } from '../urls';
import { inLine } from './layout';

/** Long enough that the "(guest)" after a name is never cut off. */
const LONGEST_PROMPTER = 100;

/** Whose conversation a card is about. Its texts are plain. */
export interface Asker {
  agent: string;
  /** Where the agent works. */
  folder: string;
  title?: string;
  /** Of its thread, if it has one. */
  url?: string;
  /** Who prompted the turn, such as "you". */
  prompter?: string;
}

export function askerOf(parts: BridgeParts, scope: string, prompter?: string): Asker {
  const link = parts.links.of(scope);
  const self = link && botNamed(parts, link.bot)?.self;
  const url = self && discordUrl(self.guildId, link.threadId);
  return { ...askerIn(parts.view(), scope), url, prompter };
}

export function askerIn(view: RoomView, scope: string): Asker {
  const agent = agentIn(view, scope);
  return agent
    ? { agent: agent.name, folder: agent.folder, title: titleIn(view, scope) }
    : { agent: 'An agent', folder: view.folder };
}

/** The title is no link's text, where escapes do not hold. */
export function bylineOf({ agent, title, url, prompter }: Asker): string {
  return [
    `**${inLine(agent)}**${title === undefined ? '' : ` in “${inLine(title)}”`}`,
    url === undefined ? 'not mirrored' : `[thread](<${url}>)`,
    ...(prompter === undefined ? [] : [`prompted by ${inLine(prompter, LONGEST_PROMPTER)}`]),
  ].join(' · ');
}
