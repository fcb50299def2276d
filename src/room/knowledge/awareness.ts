import { compare, type Position } from '../../ledger/folds/order';
import {
  isHeld,
  mentionsUpTo,
  readHearing,
  type Hearing,
  type Mention,
} from '../../ledger/knowledge/hearing';
import type { Note } from '../../ledger/knowledge/note';
import { toldArtifact, type Told } from '../../ledger/knowledge/patches';
import type { Hash } from '../../ledger/record';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import type { TurnWriter } from '../turn/context';
import { lastSession } from '../turn/session';

/** A conversation, up to where another went on from it. */
interface Stretch {
  hearing: Hearing;
  tip?: Position;
}

/** What the agent of a running turn knows of the notes, by the ledger. */
export class Awareness {
  private constructor(
    private readonly writer: TurnWriter,
    /** The turn's own conversation, and then those that it goes on from. */
    private readonly stretches: Stretch[],
    private readonly session: Position | undefined,
  ) {}

  static async read({ ledger, state }: RoomParts, writer: TurnWriter): Promise<Awareness> {
    await ledger.flush();
    const stretches: Stretch[] = [];
    let tip: Position | undefined;
    for (let scope = state.scopes.get(writer.scope); scope;) {
      stretches.push({ hearing: await readHearing(ledger.store, scope.scope), tip });
      tip = scope.position;
      scope =
        scope.origin && 'scope' in scope.origin ? state.scopes.get(scope.origin.scope) : undefined;
    }
    return new Awareness(writer, stretches, await lastSession(ledger, writer.scope));
  }

  /** Whether the conversation has ever been told of the note. */
  hasSeen({ id }: Note): boolean {
    return this.#lastTold(id) !== undefined;
  }

  /** Whether the agent has yet to learn how the note stands, and needs to. */
  isDue(note: Note): boolean {
    const as = tellingOf(note);
    const last = this.#lastTold(note.id);
    if (as === 'withdrawn') {
      return isHeld(last?.as);
    }
    // A new session is primed with replies that rest on stale notes, so it is told of those again.
    const matters = as !== 'stale' || (last !== undefined && last.as !== 'withdrawn');
    const isOfSession = last && this.session && compare(last.position, this.session) > 0;
    return matters && !(isOfSession && last.as === as);
  }

  /** The ids that the agent takes to be true, and that are no longer among the notes at all. */
  vanishedFrom(notes: Note[]): string[] {
    const present = new Set(notes.map(({ id }) => id));
    const mentioned = new Set(
      this.stretches.flatMap(({ hearing }) => [...hearing.mentions.keys()]),
    );
    return [...mentioned].filter((id) => !present.has(id) && isHeld(this.#lastTold(id)?.as));
  }

  /** `cause` is the prompt or the call that has brought them to the agent. */
  recordTold(notes: Note[], cause: Hash, vanished: string[] = []): void {
    const told: Told[] = [
      ...notes.map((note) => ({ id: note.id, as: tellingOf(note) })),
      ...vanished.map((id) => ({ id, as: 'withdrawn' as const })),
    ];
    if (told.length > 0) {
      this.writer.append({
        author: QUIPU,
        artifact: toldArtifact(this.writer.turn),
        verb: 'knowledge.told',
        patch: { notes: told },
        causes: [cause, ...notes.filter(isNamable).map(({ position }) => position.hash)],
      });
    }
  }

  #lastTold(id: string): Mention | undefined {
    return this.stretches
      .map(({ hearing, tip }) =>
        mentionsUpTo(hearing, id, tip).findLast(({ as }) => as !== 'cited'),
      )
      .find(Boolean);
  }
}

function tellingOf({ standing }: Note): Told['as'] {
  return standing === 'live' || standing === 'conflict' || standing === 'stale'
    ? standing
    : 'withdrawn';
}

/** A member's note that is dated ahead would carry the conversation's clock along, as a cause. */
function isNamable({ author, position }: Note): boolean {
  return author.member === undefined || position.time <= Date.now();
}
