import { withEnding } from '../files/conform';
import type { Content } from '../files/content';
import type { Line } from '../files/parts';
import type { Form } from '../files/patches';
import { readable } from '../files/stray-bytes';

const WORDLESS = /[^\p{L}\p{N}]+/gu;

/** A line as it compares between homes, whose checkouts may differ in endings and encoding. */
export function keyOf(text: string): string {
  return readable(withEnding(text, '\n'));
}

export function keyOfLine({ form, text }: Line): string {
  return form ? keyOfForm(form) : keyOf(text);
}

/** Whether they are the same to a reader. Modes differ from one system to the next. */
export function isAlike(a: Content, b: Content): boolean {
  return (
    a.form.type === b.form.type &&
    keyOfForm(a.form) === keyOfForm(b.form) &&
    a.lines.length === b.lines.length &&
    a.lines.every((line, index) => keyOf(line) === keyOf(b.lines[index] ?? ''))
  );
}

/** What a formatter leaves alone. */
export function wordsIn(text: string): string {
  return text.replace(WORDLESS, '');
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** Empty for a form that says nothing of what the file holds. */
function keyOfForm(form: Form): string {
  switch (form.type) {
    case 'binary':
      return `\0binary ${form.blob}`;
    case 'link':
      return `\0link ${form.target}`;
    case 'huge':
      // Its size is all that two machines can compare.
      return `\0huge ${parseInt(form.stamp)}`;
    default:
      return '';
  }
}
