import type { Prompt } from '../protocol/writing';
import { ask } from '../state/host';
import { insertText } from './insert-text';
import type { Option } from './option-list';

const PREVIEW_LENGTH = 200;

export function promptOption({ name, text }: Prompt): Option {
  return { icon: 'book', label: name, detail: text.slice(0, PREVIEW_LENGTH) };
}

/** Puts the expanded prompt in place of a range, by default the selection. */
export async function insertPrompt(
  box: HTMLTextAreaElement,
  scope: string,
  { text }: Prompt,
  range?: { start: number; end: number },
): Promise<void> {
  const before = box.value;
  const expanded = await ask({ type: 'expandPrompt', scope, text });
  // If the user has typed meanwhile, the range may stand for other text.
  const isIntact = range && box.value.startsWith(before.slice(0, range.end));
  insertText(box, expanded, isIntact ? range : undefined);
}
