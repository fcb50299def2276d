import { sha256 } from '../../../src/ledger/hash';
import { NOTE_ID_DIGITS, toldArtifact } from '../../../src/ledger/knowledge/patches';
import type { Hash } from '../../../src/ledger/record';
import { QUIPU } from '../../../src/room/authors';
import type { Dice } from './dice';
import type { PastTurn } from './turn';

/** Fewer than a room takes, so a later note replaces the one under its key. */
const KEYS = 150;
/** About what fits in a prompt. */
const MOST_TOLD = 30;

/** The notes in force. */
export class PastNotes {
  /** By key, the newest last. */
  readonly #notes = new Map<string, { id: string; hash: Hash }>();

  constructor(private readonly dice: Dice) {}

  add(turn: PastTurn): void {
    const key = `topic ${this.dice.below(KEYS)}`;
    const id = `note:${this.dice.id().slice(0, NOTE_ID_DIGITS)}`;
    const patch = { body: this.dice.prose(10 + this.dice.around(25)), key, derivedFrom: [] };
    const causes = [turn.useTool('add-note', patch), this.#notes.get(key)?.hash ?? []].flat();
    const artifact = `${id}/${sha256(key).slice(0, 16)}`;
    const hash = turn.add(turn.agent, artifact, { verb: 'knowledge.append', patch }, ...causes);
    this.#notes.delete(key);
    this.#notes.set(key, { id, hash });
  }

  tell(turn: PastTurn): void {
    const told = [...this.#notes.values()].slice(-MOST_TOLD);
    if (told.length > 0) {
      const patch = { notes: told.map(({ id }) => ({ id, as: 'live' as const })) };
      const causes = [turn.prompt, ...told.map(({ hash }) => hash)];
      turn.add(QUIPU, toldArtifact(turn.id), { verb: 'knowledge.told', patch }, ...causes);
    }
  }
}
