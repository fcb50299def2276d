import { compare } from '../../ledger/folds/order';
import type { Ledger } from '../../ledger/ledger';
import { understand, type Interaction } from '../../ledger/record';
import { preference } from '../../room/team/preferences';
import type { BridgeParts } from '../parts';
import { isAfter } from './snowflakes';
import type { Speech } from './speech';

type Message = Interaction<'channel.message'>;

const PAGE_SIZE = 50;

/** Why a bot's message starts no turn. */
export interface Pause {
  /** The same until a person has spoken, so that it is told once. */
  id: string;
  limit: number;
  of: 'turns' | 'threads';
}

/** `earlier` is what the thread had before the message. */
export async function pauseFor(
  parts: BridgeParts,
  speech: Speech,
  threadId: string,
  earlier: Speech[],
): Promise<Pause | undefined> {
  const { roomSettings: settings, log, links, ledger } = parts;
  const limit = preference({ settings, log }, 'quipu.loopGuardTurns');
  const scopes = links.inThread(threadId).map(({ scope }) => scope);
  // A message counts once, however many bots it names.
  const others = (await sinceAPerson(ledger, scopes)).filter((each) => idOf(each) !== speech.id);
  // What a person says to a peer does not reach the ledger.
  const spokenAt = earlier.findLast(({ role }) => role !== 'agent')?.id ?? '0';
  const counted =
    scopes.length > 0
      ? others.map(idOf).filter((id) => isAfter(id, spokenAt))
      : others.map(({ channel }) => links.of(channel)?.threadId ?? channel);
  const of = scopes.length > 0 ? 'turns' : 'threads';
  const oldest = others.findLast((each) => of === 'threads' || isAfter(idOf(each), spokenAt));
  return oldest && new Set(counted).size >= limit
    ? { id: `${of}/${oldest.hash}`, limit, of }
    : undefined;
}

/** What bots have sent to those conversations, or with none to the room, newest first. */
async function sinceAPerson(ledger: Ledger, scopes: string[]): Promise<Message[]> {
  const channels = scopes.length > 0 ? scopes : [undefined];
  const runs = await Promise.all(channels.map((channel) => backToAPerson(ledger, channel)));
  const messages = runs.flat().sort((a, b) => compare(b, a));
  const end = messages.findIndex(isFromPerson);
  return end === -1 ? messages : messages.slice(0, end);
}

async function backToAPerson(ledger: Ledger, channel: string | undefined): Promise<Message[]> {
  const query = { home: ledger.home, channel, verbs: ['channel.message'], newestFirst: true };
  const messages: Message[] = [];
  let page = await ledger.store.query({ ...query, limit: PAGE_SIZE });
  for (;;) {
    for (const record of page.map(understand)) {
      if (record?.verb === 'channel.message' && !record.patch.isStartup) {
        messages.push(record);
      }
    }
    if (page.length < PAGE_SIZE || messages.some(isFromPerson)) {
      return messages;
    }
    page = await ledger.store.query({ ...query, before: page.at(-1), limit: PAGE_SIZE });
  }
}

function isFromPerson({ patch }: Message): boolean {
  return patch.speaker?.role !== 'agent';
}

function idOf({ patch }: Message): string {
  return patch.source?.messageId ?? '0';
}
