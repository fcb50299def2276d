export interface Denial {
  /** The call, as `Tool(argument)`. */
  name: string;
  reason: string;
  /** The owner's own words, a rule that says what to do instead, or just a rule. */
  source: 'owner' | 'advice' | 'rule';
}

/** The reasons of a turn's denials, and whether the agent still has to be told them. */
export class Denials {
  readonly #all: Denial[] = [];
  #hasGoneOn = true;

  add(denial: Denial): void {
    this.#all.push(denial);
    this.#hasGoneOn = false;
  }

  /** The agent has said or tried something since the last denial. */
  noteProgress(): void {
    this.#hasGoneOn = true;
  }

  /**
   * The prompt with which to go on, if a denial ended the turn or a reason that matters was not
   * heard. A rule's denial gets one such turn and no second, so that an agent cannot loop on it.
   */
  followUp(turn: { hearsReasons: boolean; isFollowUp: boolean }): string | undefined {
    const due = this.#all.filter(({ source }) => source === 'owner' || !turn.isFollowUp);
    const isUnheard = !turn.hearsReasons && due.some(({ source }) => source !== 'rule');
    if (due.length === 0 || (this.#hasGoneOn && !isUnheard)) {
      return undefined;
    }
    return denialPrompt(due);
  }
}

export function denialPrompt(denials: Pick<Denial, 'name' | 'reason'>[]): string {
  const lines = denials.map(({ name, reason }) => `Quipu denied ${name}. ${reason}`);
  return [...new Set(lines), 'Carry on with the task, taking this into account.'].join('\n');
}

export function ownerSays(reason: string): string {
  return `The owner says: ${reason}`;
}
