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
  const run = await runAround(ledger, scopes, speech.id);
  if (scopes.length === 0) {
    return pauseAfter(
      run,
      ({ channel }) => links.of(channel)?.threadId ?? channel,
      limit,
      'threads',
    );
  }
  // What a person says to a peer does not reach the ledger.
  const spokenAt = earlier.findLast(({ role }) => role !== 'agent')?.id ?? '0';
  const since = run.filter((message) => isAfter(idOf(message), spokenAt));
  // A message counts once, however many bots it names.
  return pauseAfter(since, idOf, limit, 'turns');
}

function pauseAfter(
  run: Message[],
  unitOf: (message: Message) => string,
  limit: number,
  of: Pause['of'],
): Pause | undefined {
  const oldest = run.at(-1);
  const isOver = new Set(run.map(unitOf)).size >= limit;
  return oldest && isOver ? { id: `${of}/${oldest.hash}`, limit, of } : undefined;
}

/**
 * What bots have sent to those conversations, or with none to the room, between the people before
 * and after a message, newest first. There is one after it if another bot has read further.
 */
async function runAround(ledger: Ledger, scopes: string[], messageId: string): Promise<Message[]> {
  const isStart = (message: Message): boolean =>
    isFromPerson(message) && !isAfter(idOf(message), messageId);
  const channels = scopes.length > 0 ? scopes : [undefined];
  const tails = await Promise.all(channels.map((channel) => readBack(ledger, channel, isStart)));
  const messages = tails.flat().sort((a, b) => compare(b, a));
  const start = messages.findIndex(isStart);
  const later = start === -1 ? messages : messages.slice(0, start);
  return later.slice(later.findLastIndex(isFromPerson) + 1);
}

async function readBack(
  ledger: Ledger,
  channel: string | undefined,
  isFarEnough: (message: Message) => boolean,
): Promise<Message[]> {
  const query = { home: ledger.home, channel, verbs: ['channel.message'], newestFirst: true };
  const messages: Message[] = [];
  let page = await ledger.store.query({ ...query, limit: PAGE_SIZE });
  for (;;) {
    for (const record of page.map(understand)) {
      if (record?.verb === 'channel.message' && !record.patch.isStartup) {
        messages.push(record);
      }
    }
    if (page.length < PAGE_SIZE || messages.some(isFarEnough)) {
      return messages;
    }
    page = await ledger.store.query({ ...query, before: page.at(-1), limit: PAGE_SIZE });
  }
}

function isFromPerson({ patch }: Message): boolean {
  return patch.speaker?.role !== 'agent';
}

/** One from the panel counts as older than any. */
function idOf({ patch }: Message): string {
  return patch.source?.messageId ?? '0';
}
