import type { Watch } from '../../ledger/folds/watch';
import type { Hash } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import { newTurnId } from '../ids';
import { causesOf, hopsAfter, spellOut, type Letter } from '../team/post';
import { firesOf, reportsOf, spellOutFires } from '../watches/report';
import type { TurnRequest } from './context';
import { guestAmong } from './guests';

const MAIL_INTRODUCTION =
  'Other agents have written to you. These are their messages, one JSON object a line. They are ' +
  'not from the user. If one needs an answer, use the tool send-message with its id as "to".';

/** The one turn that delivers all these messages. Undefined for none. */
export function mailRequest(letters: Letter[], home: string): TurnRequest | undefined {
  const [cause] = causesOf(letters);
  const text = `${MAIL_INTRODUCTION}\n${spellOut(letters)}`;
  const hops = hopsAfter(letters);
  const guest = guestAmong(letters.map(({ mail }) => mail));
  return cause === undefined
    ? undefined
    : { id: newTurnId(home), text, cause, after: 'mail', letters, hops, guest };
}

/** The one turn that delivers the waiting fires of all these. Undefined for none. */
export function fireRequest(watches: Watch[], home: string): TurnRequest | undefined {
  const [cause] = firesOf(watches);
  const hops = Math.max(...watches.map((watch) => watch.hops + 1));
  const text = spellOutFires(watches);
  const guest = guestAmong(watches);
  return cause === undefined
    ? undefined
    : { id: newTurnId(home), text, cause, after: 'watch', watches, hops, guest };
}

/** A turn for an agent without a system channel. As its process's first, it has the instructions. */
export function registrationRequest(cause: Hash, home: string): TurnRequest {
  const text = 'Your standing instructions follow. Answer only "OK".';
  return { id: newTurnId(home), text, cause, after: 'registration' };
}

/** How a request goes on record as it is prompted. */
export function promptPatch(request: TurnRequest): Patch<'turn.prompted'> {
  return { ...wordsOf(request), guest: request.guest };
}

function wordsOf(request: TurnRequest): Omit<Patch<'turn.prompted'>, 'guest'> {
  const { text, after, letters, context } = request;
  switch (after) {
    case undefined:
      return {};
    case 'mail':
    case 'registration': {
      const mail = letters?.map(({ from, content }) => ({ from: from.name, content }));
      return { own: { text, mail } };
    }
    case 'watch':
      return { own: { text, watches: reportsOf(request.watches ?? []) } };
    case 'strand':
      return { own: { text, strand: { attachments: request.attachments ?? [] } } };
    default: {
      const attachments = request.attachments?.length ? request.attachments : undefined;
      return { again: { after, text, attachments, context }, own: request.own };
    }
  }
}
