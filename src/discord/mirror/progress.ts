import type { Position } from '../../ledger/folds/order';
import { TURN_CLOSERS, type TurnState } from '../../ledger/folds/turn';
import { endingRow } from '../../ledger/folds/turn-rows';
import type { Ledger } from '../../ledger/ledger';
import { readAll, readLatest } from '../../ledger/reader';
import type { Post } from '../delivery/contract';
import type { Link } from '../links';
import { openingOf, originOf } from './origin';
import { renderTranscript } from './render/transcript';
import type { TurnView } from './render/words';
import { renderFormerWorkbench, renderWorkbench, type Bench } from './render/workbench';
import type { Thread } from './thread';
import { justAfter, readTurn, TurnReader } from './turn-reader';

/** Only so many of the latest messages are looked at, whatever the conversation's length. */
const MOST_QUEUED = 50;

export interface Showing {
  isRunning: boolean;
  delivery: Promise<unknown>;
}

/** The two messages that are edited as a turn runs: the Workbench, and the owner's transcript. */
export class Progress {
  /** Kept only while its turn runs. */
  #reader: TurnReader | undefined;
  /** The turn that was last shown, if it was running. */
  #running: string | undefined;

  constructor(
    private readonly thread: Thread,
    /** When the bridge began. */
    private readonly start: number,
  ) {}

  /** Shows the last turn that began up to `position`, which is as far as the thread has come. */
  async show(position: Position): Promise<Showing> {
    const { parts, link } = this.thread;
    const turn = await latestTurn(parts.ledger, link, position);
    const view = turn && (await this.#viewOf(turn));
    const bench = { turn: view, ...(await readWaiting(parts.ledger, link.scope)) };
    const isRunning = turn !== undefined && !turn.end;
    this.#running = isRunning ? turn.id : undefined;
    const delivery = Promise.all([
      this.#showWorkbench({
        body: renderWorkbench(bench, this.thread.scene),
        isPinned: true,
        isOpen: isRunning,
      }),
      isRunning && view && this.showTranscript(turn, view),
    ]);
    return { isRunning, delivery };
  }

  /** A turn that the bridge has missed gets none, so that catching up does not flood the DM. */
  async showTranscript(turn: TurnState, view: TurnView): Promise<void> {
    const { parts, bot, scene } = this.thread;
    const { id, scope, prompt, end } = turn;
    const key = `transcript:${id}`;
    const isLive = !end || (end.time >= this.start && !this.thread.precedes(end));
    if (prompt && (isLive || (await parts.outbox.find(key)))) {
      await parts.outbox.show(bot, {
        key,
        prefersDm: true,
        subject: { kind: 'transcript', scope, turn: id },
        causes: [prompt.hash],
        body: renderTranscript(view, scene),
        isOpen: !end && !view.isLeft,
      });
    }
  }

  /** The last edit of each, unless a new link has taken it over. */
  async leave(): Promise<void> {
    const { parts, link, scene } = this.thread;
    const turn = this.#running && (await readTurn(parts.ledger, this.#running));
    const view = turn && (await this.#viewOf(turn));
    const workbench = await parts.outbox.find(this.#workbenchKey);
    const next = parts.links.of(link.scope);
    await Promise.all([
      turn && view && !next && this.showTranscript(turn, { ...view, isLeft: !turn.end }),
      workbench &&
        next?.threadId !== link.threadId &&
        this.#showWorkbench({ body: renderFormerWorkbench(scene) }),
    ]);
  }

  /** Drops what was read before an erasure. */
  forget(): void {
    this.#reader = undefined;
  }

  async #viewOf(turn: TurnState): Promise<TurnView> {
    const { ledger } = this.thread.parts;
    const reader = this.#reader?.turn.id === turn.id ? this.#reader : new TurnReader(ledger, turn);
    this.#reader = turn.end ? undefined : reader;
    const [origin, rows] = await Promise.all([originOf(ledger, turn), reader.read()]);
    return { opening: openingOf(origin.turn), rows, ending: endingRow(turn) };
  }

  get #workbenchKey(): string {
    return this.thread.keyFor('workbench', this.thread.link.scope);
  }

  #showWorkbench(look: Pick<Post, 'body' | 'isPinned' | 'isOpen'>): Promise<unknown> {
    const { parts, link, bot } = this.thread;
    return parts.outbox.show(bot, {
      key: this.#workbenchKey,
      channelId: link.threadId,
      subject: { kind: 'workbench', scope: link.scope },
      causes: [link.position.hash],
      ...look,
    });
  }
}

async function latestTurn(
  ledger: Ledger,
  { scope: channel, since, hasHistory }: Link,
  position: Position,
): Promise<TurnState | undefined> {
  const { store, home } = ledger;
  // What was said before the link stays out of the thread, unless the owner has asked for it.
  const span = { after: hasHistory ? undefined : since, before: justAfter(position) };
  const prompt = await readLatest(store, { home, channel, verbs: ['turn.prompted'], ...span });
  return prompt && readTurn(ledger, prompt.target.artifact);
}

/** From the ledger and not the room's view, which may be behind the record that is being shown. */
async function readWaiting({ store, home }: Ledger, channel: string): Promise<Omit<Bench, 'turn'>> {
  const verbs = ['channel.message'];
  const [latest, armed] = await Promise.all([
    store.query({ home, channel, verbs, newestFirst: true, limit: MOST_QUEUED }),
    readAll(store, { home, channel, verbs: ['watch.armed'], unless: ['watch.disarmed'] }),
  ]);
  const artifacts = latest.map(({ target }) => target.artifact);
  const unless = ['turn.prompted', ...TURN_CLOSERS];
  const queued = await readAll(store, { home, artifacts, verbs, unless });
  const watches = armed.flatMap((record) => (record.verb === 'watch.armed' ? record.patch : []));
  return { queued: queued.length, watches };
}
