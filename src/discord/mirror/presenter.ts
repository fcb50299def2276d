import type { TurnState } from '../../ledger/folds/turn';
import { endingRow } from '../../ledger/folds/turn-rows';
import type { Interaction } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';
import type { MessageAddress } from '../delivery/contract';
import type { Glyph } from '../glyphs';
import { followsRewind, openingOf, originOf, type Origin } from './origin';
import { addressOf, cuePassage, echoPassage, replyPassage, shellPassage } from './passages';
import type { Progress } from './progress';
import { CUE_VERBS, renderCue, renderDrop, renderRerun } from './render/cues';
import { statusOf } from './render/outcome';
import type { Thread } from './thread';
import { readRows, readTurn } from './turn-reader';

/**
 * A message is not among them. It is posted when its turn starts, where the panel puts it too, and
 * so in its final words, and not at all if it is dropped.
 */
export const POSTED_VERBS: Verb[] = [
  'turn.prompted',
  'turn.replied',
  'turn.ended',
  'message.dropped',
  'shell.started',
  'shell.ended',
  ...CUE_VERBS,
];

/** Makes a thread show one record after another. Doing one again changes nothing. */
export class Presenter {
  /** The message that has the mark of a running turn. */
  #working: MessageAddress | undefined;

  constructor(
    private readonly thread: Thread,
    private readonly progress: Progress,
    /** Takes what the next post need not wait for. */
    private readonly owe: (delivery: Promise<unknown>) => void,
  ) {}

  /** Resolves when Discord has the record's posts. */
  async present(record: Interaction): Promise<void> {
    const { thread } = this;
    const { verb, target } = record;
    if (CUE_VERBS.includes(verb)) {
      const body = renderCue(record);
      if (body) {
        await thread.post(cuePassage(thread, record, body));
      }
    } else if (verb === 'shell.started' || verb === 'shell.ended') {
      const passage = await shellPassage(thread, target.artifact);
      if (passage) {
        await thread.post(passage);
      }
    } else {
      const turn = await readTurn(thread.parts.ledger, target.artifact);
      if (turn) {
        await this.#presentTurn(record, turn);
      }
    }
  }

  async leave(): Promise<void> {
    const { parts, bot } = this.thread;
    if (this.#working) {
      await parts.outbox.mark(bot, this.#working, undefined);
    }
  }

  async #presentTurn(record: Interaction, turn: TurnState): Promise<void> {
    const origin = await originOf(this.thread.parts.ledger, turn);
    if (record.verb === 'turn.prompted') {
      await this.#begin(record, turn, origin);
    } else if (record.verb === 'message.dropped') {
      await this.#drop(record, turn, origin);
    } else {
      await this.#end(turn, origin);
    }
  }

  async #begin(prompt: Interaction, turn: TurnState, origin: Origin): Promise<void> {
    const { thread } = this;
    const message = await this.#echo(origin);
    if (!turn.end) {
      this.#working = message;
      this.#mark(message, 'working');
    }
    // A rewind has a line of its own, which says as much.
    if (origin.turn.id !== turn.id && !(await followsRewind(thread.parts.ledger, turn))) {
      const passage = cuePassage(thread, prompt, renderRerun(openingOf(turn)));
      await thread.post({ ...passage, replyTo: this.#replyTarget(message) });
    }
  }

  async #end(turn: TurnState, origin: Origin): Promise<void> {
    const { thread } = this;
    const ending = endingRow(turn);
    if (!ending) {
      return;
    }
    const message = turn.prompt ? await addressOf(thread, origin) : await this.#echo(origin);
    const rows = await readRows(thread.parts.ledger, turn);
    const view = { opening: openingOf(origin.turn), rows, ending };
    this.owe(this.progress.showTranscript(turn, view));
    await thread.post(await replyPassage(thread, turn, origin, view));
    this.#mark(message, statusOf(ending, rows));
    // A message that was never sent can end before the turn that it waited for.
    if (turn.prompt) {
      this.#working = undefined;
    }
  }

  /** Whoever wrote it in Discord is waiting for an answer. */
  async #drop(record: Interaction, turn: TurnState, origin: Origin): Promise<void> {
    const { thread } = this;
    const message = origin.turn.id === turn.id ? await addressOf(thread, origin) : undefined;
    if (message) {
      const passage = cuePassage(thread, record, renderDrop());
      await thread.post({ ...passage, replyTo: this.#replyTarget(message) });
      this.#mark(message, 'stopped');
    }
  }

  /** Sees that the thread has the message, and answers with where its status goes. */
  async #echo(origin: Origin): Promise<MessageAddress | undefined> {
    const { thread } = this;
    const source = origin.turn.message?.patch.source;
    if (!source || !thread.has(source) || origin.isEdited) {
      await thread.post(echoPassage(thread, origin));
    }
    return addressOf(thread, origin);
  }

  #mark(message: MessageAddress | undefined, glyph: Glyph): void {
    const { parts, bot } = this.thread;
    if (message) {
      this.owe(parts.outbox.mark(bot, message, glyph));
    }
  }

  #replyTarget(message: MessageAddress | undefined): string | undefined {
    return message?.channelId === this.thread.link.threadId ? message.messageId : undefined;
  }
}
