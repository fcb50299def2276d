import { nameGuest } from '../../ledger/folds/guest-words';
import { sendersOf } from '../../ledger/folds/turn-rows';
import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import { understand, type Hash, type Interaction } from '../../ledger/record';
import { why } from '../../ledger/why';
import type { BridgeParts } from '../parts';
import type { Route } from './kind';

/** What led an agent to ask. */
export interface Origin {
  /** The record by which it asks. */
  causes: Hash[];
  turn?: string;
  prompter?: string;
  /** The other conversations whose mail set the turn going, nearest first. */
  senders: string[];
}

/** `artifact` is that of a request or of a question. */
async function readOrigin({ store, home }: Ledger, artifact: string): Promise<Origin> {
  const verbs = ['tool.asked', 'question.asked'];
  const asked = await readLatest(store, { home, artifacts: [artifact], verbs });
  if (!asked) {
    return { causes: [], senders: [] };
  }
  const chain = (await why(store, asked.hash)).entries.flatMap((entry) => understand(entry) ?? []);
  const own = chain.filter(({ channel }) => channel === asked.channel);
  // A turn that resumes or retries has no prompter of its own, so this goes on to the earlier one.
  const opener = own.find((record) => prompterOf(record) !== undefined);
  const isMailed = opener?.verb === 'turn.prompted' && opener.patch.own?.mail !== undefined;
  return {
    causes: [asked.hash],
    turn: own.find(({ verb }) => verb === 'turn.prompted')?.target.artifact,
    prompter: opener && prompterOf(opener),
    senders: isMailed ? [...new Set(chain.map(({ channel }) => channel))] : [],
  };
}

/** Reads the origin of each of the room's open things once, for as long as the view has that. */
export function originsIn(ledger: Ledger): (thing: { id: string }) => Promise<Origin> {
  const known = new WeakMap<object, Origin>();
  return async (thing) => {
    const origin = known.get(thing) ?? (await readOrigin(ledger, thing.id));
    known.set(thing, origin);
    return origin;
  };
}

/**
 * Work that a mirrored conversation has handed on would wait unseen, so it asks too. But only in
 * private: the owner has not chosen to show that other conversation to the thread.
 */
export function routeOf(parts: BridgeParts, scope: string, { senders }: Origin): Route | undefined {
  const { links } = parts;
  const link = links.of(scope);
  if (link) {
    return { bot: link.bot, threadId: link.threadId, prefersDm: true };
  }
  const [sender] = senders.flatMap((each) => links.of(each) ?? []);
  return sender ? { bot: sender.bot, prefersDm: true } : routeOfRun(parts, scope);
}

/** A knot's run is never mirrored, and while it waits the rest of the rig's queue does too. */
function routeOfRun({ isUnattended, view, bots }: BridgeParts, scope: string): Route | undefined {
  const isRun = view().knots.some(({ conversations }) =>
    conversations.some((each) => each.scope === scope),
  );
  const bot = bots.find(({ connection }) => connection.state === 'connected');
  return isUnattended && isRun && bot ? { bot: bot.settings.name, prefersDm: true } : undefined;
}

function prompterOf(record: Interaction): string | undefined {
  if (record.verb === 'channel.message') {
    const { speaker, isStartup } = record.patch;
    if (speaker) {
      return nameGuest(speaker);
    }
    return isStartup ? 'its startup prompt' : 'you';
  }
  const own = record.verb === 'turn.prompted' ? record.patch.own : undefined;
  if (own?.mail) {
    return `the agent ${sendersOf(own.mail)}`;
  }
  if (own?.watches) {
    return 'a watch';
  }
  return own && (own.strand ? 'the rig' : 'Quipu');
}
