import { abridged } from '../../common/abridged';
import { isRewound, rewoundAt } from '../../ledger/folds/frontier';
import { positionOf, type Position } from '../../ledger/folds/order';
import { hasReachedAgent } from '../../ledger/folds/turn-rows';
import { liveRows } from '../../ledger/live-rows';
import { readFrontier } from '../../ledger/read-frontier';
import { readAll, readLatest } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import type { Presenter } from './presenter';
import { renderEarlier, type Spoken } from './render/earlier';
import type { Passage, Thread } from './thread';
import { justAfter } from './turn-reader';

const MOST_TURNS = 3;
/** In characters, which keeps the file well under Discord's 10 MB. */
const MOST_EARLIER = 1_000_000;

/** Gives a new thread the conversation so far: the last turns as posts, and the rest as a file. */
export async function postHistory(thread: Thread, presenter: Presenter): Promise<void> {
  const { store, home } = thread.parts.ledger;
  const channel = thread.link.scope;
  const opening = await readLatest(store, { home, channel, verbs: ['scope.opened'] });
  if (opening) {
    await presenter.present(opening);
  }
  const earlier = await earlierPassage(thread);
  if (earlier.bodies.length > 0) {
    await thread.post(earlier);
  }
  for (const record of await lastTurns(thread)) {
    await presenter.present(record);
  }
}

/** It has no body if nothing comes before the last turns. */
export async function earlierPassage(thread: Thread): Promise<Passage> {
  const { scope, since, position } = thread.link;
  const [first] = await lastTurns(thread);
  const rows: Spoken[] = [];
  let room = MOST_EARLIER;
  const before = first ?? (since && justAfter(since));
  for await (const row of before ? liveRows(thread.parts.ledger.store, scope, before) : []) {
    if (row.kind === 'reply' || (row.kind === 'message' && hasReachedAgent(row))) {
      rows.push({ ...row, text: abridged(row.text, MOST_EARLIER) });
      room -= row.text.length;
    }
    if (room < 0) {
      break;
    }
  }
  return {
    key: thread.keyFor('earlier', scope),
    subject: { kind: 'cue', scope },
    causes: [position.hash],
    bodies: rows.length > 0 ? [renderEarlier(rows.reverse(), room >= 0, thread.scene)] : [],
  };
}

/** The prompts and ends of the last turns that were live when the link was made, oldest first. */
async function lastTurns({ parts, link }: Thread): Promise<Interaction[]> {
  const { store, home } = parts.ledger;
  if (!link.since) {
    return [];
  }
  const frontier = await readFrontier(store, link.scope);
  const rewound = rewoundAt(frontier.rewinds, link.since);
  const artifacts: string[] = [];
  let before: Position = justAfter(link.since);
  while (artifacts.length < MOST_TURNS) {
    const filter = { home, channel: link.scope, verbs: ['turn.prompted'], before };
    const prompt = await readLatest(store, filter);
    if (!prompt) {
      break;
    }
    if (!isRewound({ rewound }, prompt)) {
      artifacts.push(prompt.target.artifact);
    }
    before = positionOf(prompt);
  }
  const verbs = ['turn.prompted', 'turn.replied', 'turn.ended'];
  return readAll(store, { home, artifacts, verbs, before: justAfter(link.since) });
}
