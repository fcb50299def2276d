import type { Subject } from '../../ledger/discord-patches';
import { foldAll } from '../../ledger/folds/fold';
import type { EndingRow } from '../../ledger/folds/rows';
import { shellFold } from '../../ledger/folds/shell';
import type { TurnState } from '../../ledger/folds/turn';
import { readAll } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import type { Body, MessageAddress } from '../delivery/contract';
import { openingOf, type Origin } from './origin';
import { renderEcho, renderShell } from './render/echo';
import { renderReply, type EndedTurn } from './render/reply';
import type { Passage, Thread } from './thread';
import { justAfter, turnOf } from './turn-reader';

// What the records have to say in a thread. Posting and revising both start from these.

export function echoPassage(thread: Thread, { turn, isEdited }: Origin): Passage {
  const opening = openingOf(turn);
  const writing = { place: turn.message?.patch.place, isEdited };
  return {
    key: thread.keyFor('echo', turn.id),
    subject: { kind: 'echo', scope: turn.scope, turn: turn.id },
    causes: [opening.position.hash],
    bodies: renderEcho(opening, writing, thread.scene),
  };
}

/** The message that carries a turn's status: the one that was written here, or else its echo. */
export async function addressOf(
  thread: Thread,
  { turn }: Origin,
): Promise<MessageAddress | undefined> {
  const source = turn.message?.patch.source;
  const message =
    source && thread.has(source)
      ? source
      : await thread.find({ key: thread.keyFor('echo', turn.id) });
  return message && { channelId: message.channelId, messageId: message.messageId };
}

export async function replyPassage(
  thread: Thread,
  turn: TurnState,
  origin: Origin,
  view: EndedTurn,
): Promise<Passage> {
  const { id, scope, prompt } = turn;
  const address = await addressOf(thread, origin);
  const trace = {
    time: origin.turn.message?.time ?? view.opening.position.time,
    url: address && (await thread.urlOf(address)),
    isResumed: prompt?.patch.again?.after === 'approval',
  };
  const ending = { ...view.ending, staleFlags: await flagsOf(thread, view.ending) };
  // One from before the link is only repeated here, so no other bot may take it for news.
  const isRepeated = thread.precedes(ending.position);
  return {
    key: isRepeated ? thread.keyFor('echo', ending.id) : `reply:${id}`,
    subject: { kind: isRepeated ? 'echo' : 'reply', scope, turn: id },
    causes: [ending.position.hash],
    bodies: renderReply({ ...view, ending }, trace, thread.scene),
  };
}

export async function shellPassage(thread: Thread, id: string): Promise<Passage | undefined> {
  const { store, home } = thread.parts.ledger;
  const verbs = ['shell.started', 'shell.ended'];
  const row = foldAll(shellFold, await readAll(store, { home, artifacts: [id], verbs }));
  return (
    row && {
      key: thread.keyFor('echo', id),
      subject: { kind: 'echo', scope: row.scope },
      causes: [row.position.hash],
      bodies: [renderShell(row, thread.scene)],
      isOpen: !row.end,
    }
  );
}

export function cuePassage(thread: Thread, record: Interaction, body: Body): Passage {
  const { hash, channel, target } = record;
  const subject: Subject = { kind: 'cue', scope: channel, turn: turnOf(target.artifact), id: hash };
  return { key: thread.keyFor('cue', hash), subject, causes: [hash], bodies: [body] };
}

/** Flags depend on the room's notes, so only the room can tell them. */
async function flagsOf(thread: Thread, ending: EndingRow): Promise<EndingRow['staleFlags']> {
  const { room } = thread.parts;
  const before = justAfter(ending.position);
  const { rows } = await room.run({ type: 'earlierRows', scope: thread.link.scope, before });
  return rows.filter((row) => row.kind === 'ending').find(({ id }) => id === ending.id)?.staleFlags;
}
