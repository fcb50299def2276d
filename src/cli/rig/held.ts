import { counted } from '../../common/counted';
import { messageOf } from '../../common/errors';
import { exactLine } from '../../common/text';
import { shorten } from '../../ledger/call-name';
import type { ActiveRig } from '../../room/rig/views';
import { hasTerminal, question } from '../question';
import type { Desk } from './requests';

const FILES_SHOWN = 5;

type Held = NonNullable<ActiveRig['held']>;

/** Decides on changes that came at once: by `--yes`, by asking, or by leaving them held. */
export class HeldChanges {
  #case: { count: number; withdrawal: AbortController; isLeft: boolean } | undefined;
  #hasAnswered = false;

  constructor(
    private readonly desk: Desk,
    private readonly onLeft: () => void,
  ) {}

  /** Whether those that are held now will stay so. */
  get areLeft(): boolean {
    return this.#case?.isLeft ?? false;
  }

  /** Takes each state, and acts once the changes have stopped coming. */
  consider(held: Held | undefined): void {
    const settled = held?.isGrowing ? undefined : held;
    if (settled?.count === this.#case?.count) {
      return;
    }
    this.#case?.withdrawal.abort();
    this.#case = undefined;
    if (settled) {
      const current = { count: settled.count, withdrawal: new AbortController(), isLeft: false };
      const signal = AbortSignal.any([current.withdrawal.signal, this.desk.signal]);
      this.#case = current;
      void this.#settle(settled, signal).then((isAnswered) => {
        if (!isAnswered && !signal.aborted) {
          current.isLeft = true;
          this.desk.output.note('They stay held. "quipu rig run --yes" runs them.');
          this.onLeft();
        }
      });
    }
  }

  async #settle(held: Held, signal: AbortSignal): Promise<boolean> {
    const { room, terminal, flags, log } = this.desk;
    try {
      const isAccepted = await terminal.run(() => this.#decide(held, signal));
      if (isAccepted !== undefined) {
        // Else a program that keeps rewriting many strands would get round the cap on runs.
        const isUnseen = flags.has('yes') && this.#hasAnswered;
        await room.run({ type: 'answerHeld', count: held.count, isAccepted, isUnseen });
        this.#hasAnswered = true;
      }
      return isAccepted !== undefined;
    } catch (error) {
      log.warn(messageOf(error));
      return false;
    }
  }

  /** There is no default, so that a stray Enter neither pays for them nor loses them. */
  async #decide(held: Held, signal: AbortSignal): Promise<boolean | undefined> {
    const { flags, output, folder } = this.desk;
    if (signal.aborted) {
      return undefined;
    }
    const names = held.files.slice(0, FILES_SHOWN).map((file) => shorten(file, folder));
    const list = [...names, ...(held.count > names.length ? ['…'] : [])].join(', ');
    output.note(exactLine(`${counted(held.count, 'strand')} changed at once: ${list}`));
    if (flags.has('yes')) {
      output.note('Running them, by --yes.');
      return true;
    }
    const text = 'Run their knots? (y: run, n: skip them for good, Enter: keep them held)';
    const answer = hasTerminal() ? await question(output, text, signal) : undefined;
    return /^(y|yes|n|no)$/i.test(answer ?? '') ? /^y/i.test(answer ?? '') : undefined;
  }
}
