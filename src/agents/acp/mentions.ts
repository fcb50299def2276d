import { readdir } from 'node:fs/promises';
import type { PromptBlock } from '../contract';

/** An `@` that does not follow a visible ASCII character, with the word after it. */
const MENTION = /(?<![!-~])@(?=(\S+))/g;
/** Such a word can only name something in the folder, as `@types/node` or `@Input()` would. */
const RELATIVE = /^\w(?!.*(\.\.|[:~\\]))/;

/**
 * For an agent that reads whatever its prompt mentions as `@path`, which no gate sees. A prompt
 * quotes files, outputs and other agents, so each `@` that could name a file gets a backslash.
 */
export async function withoutMentions(
  blocks: PromptBlock[],
  folder: string,
): Promise<PromptBlock[]> {
  if (!blocks.some((block) => typeof block === 'string' && block.includes('@'))) {
    return blocks;
  }
  const names = await readdir(folder).then(
    (entries) => entries.map(fold),
    () => undefined,
  );
  const isHarmless = (word: string): boolean =>
    RELATIVE.test(word) &&
    names !== undefined &&
    !names.some((name) => fold(word).startsWith(name));
  return blocks.map((block) =>
    typeof block === 'string'
      ? block.replace(MENTION, (sign, word: string) => (isHarmless(word) ? sign : `\\${sign}`))
      : block,
  );
}

/**
 * As the most lenient file system compares names. Decomposed, or an accent after a name would merge
 * with its last letter here, while the agent drops the accent and reads the file.
 */
function fold(name: string): string {
  return name.normalize('NFD').toUpperCase();
}
