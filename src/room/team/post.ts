import type { Mail } from '../../ledger/folds/mail';
import { compare } from '../../ledger/folds/order';
import type { Ledger } from '../../ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import { agentAuthor, BY_OWNER, QUIPU } from '../authors';
import type { RoomOptions } from '../client';
import { newId } from '../ids';
import type { RoomState } from '../room-state';

/** A message as its recipient gets it. */
export interface Letter {
  from: { id: string; name: string };
  content: string;
  mail: Mail;
}

/** The messages between agents, from when they are sent until they are delivered. */
export class Post {
  /** Delivered, although the room's state may not have caught up with that. */
  readonly #taken = new Set<string>();

  constructor(
    private readonly ledger: Ledger,
    private readonly state: RoomState,
    private readonly options: Pick<RoomOptions, 'isPassing'>,
  ) {}

  /** `call` is the sender's call of the tool, through which "why?" crosses from agent to agent. */
  async send(from: string, patch: Patch<'mail.sent'>, call: Hash): Promise<void> {
    await this.ledger.commit({
      author: agentAuthor(from),
      channel: ROOM_CHANNEL,
      artifact: `mail:${newId()}`,
      verb: 'mail.sent',
      patch,
      causes: [call],
    });
  }

  /** What waits for an agent and is not held, oldest first. */
  waitingFor(agent: string): Letter[] {
    return this.#open
      .filter(({ to, isHeld }) => to === agent && !isHeld)
      .map((mail) => {
        const name = this.state.agents.get(mail.from)?.identity.name ?? mail.from;
        return { from: { id: mail.from, name }, content: mail.content, mail };
      });
  }

  /** The same, if a turn may be started for it now. */
  dueFor(agent: string): Letter[] {
    return this.options.isPassing ? [] : this.waitingFor(agent);
  }

  /** What the loop guard holds back from an agent. */
  heldFor(agent: string): Mail[] {
    return this.#open.filter(({ to, isHeld }) => to === agent && isHeld);
  }

  /** `cause` is the prompt or the call that has brought them to their recipient. */
  markDelivered(letters: Letter[], cause: Hash): void {
    for (const id of [...this.#taken].filter((each) => !this.state.openMail.has(each))) {
      this.#taken.delete(id);
    }
    for (const { mail } of letters) {
      this.#taken.add(mail.id);
      this.ledger.append({
        author: QUIPU,
        channel: ROOM_CHANNEL,
        artifact: mail.id,
        verb: 'mail.delivered',
        patch: {},
        causes: [mail.position.hash, cause],
      });
    }
  }

  /** Lets go of the held messages to or from an agent. `causes` has what a person said, if so. */
  async release(agent: string, { author, causes } = BY_OWNER): Promise<void> {
    const held = this.#open.filter(({ from, to, isHeld }) => isHeld && [from, to].includes(agent));
    await Promise.all(
      held.map(({ id, position }) =>
        this.ledger.commit({
          author,
          channel: ROOM_CHANNEL,
          artifact: id,
          verb: 'mail.released',
          patch: {},
          causes: [position.hash, ...causes],
        }),
      ),
    );
  }

  get #open(): Mail[] {
    return [...this.state.openMail.values()]
      .filter(({ id }) => !this.#taken.has(id))
      .sort((a, b) => compare(a.position, b.position));
  }
}

/** How many turns in a row agents have caused, once a turn has taken these in. */
export function hopsAfter(letters: Letter[]): number {
  return Math.max(0, ...letters.map(({ mail }) => mail.hops + 1));
}

/** The records that lead up to the delivery of these. */
export function causesOf(letters: Letter[]): Hash[] {
  return letters.map(({ mail }) => mail.release ?? mail.position.hash);
}

/** As JSON, a message cannot pass itself off as the user's, or as another agent's. */
export function spellOut(letters: Letter[]): string {
  const lines = letters.map(({ from, content, mail }) =>
    JSON.stringify({ from: from.name, id: from.id, isBroadcast: mail.isBroadcast, content }),
  );
  return lines.join('\n');
}
