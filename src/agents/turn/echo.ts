import type { PromptBlock } from '../contract';

/** Recognises a prompt that the agent repeats as the user's message, whole or in pieces. */
export class Echo {
  readonly #blocks: string[];
  /** The part of the prompt that has not come back yet. */
  #rest: string;
  #wasEcho = true;

  constructor(prompt: PromptBlock[]) {
    this.#blocks = prompt.filter((block) => typeof block === 'string').map(squeeze);
    this.#rest = this.#blocks.join('');
  }

  /** To be called once for each chunk, in order. */
  repeats(chunk: string): boolean {
    const text = squeeze(chunk);
    if (text === '') {
      return this.#wasEcho;
    }
    const isNext = this.#rest.startsWith(text);
    if (isNext) {
      this.#rest = this.#rest.slice(text.length);
    }
    this.#wasEcho = isNext || this.#blocks.includes(text) || text === this.#blocks.join('');
    return this.#wasEcho;
  }
}

/** Agents join a prompt's blocks with white space of their own choosing. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}
