import fc from 'fast-check';
import type { Content } from '../../../src/ledger/files/content';
import { ABSENT, text } from './replica';

/** Numbers that pick from a list are taken modulo its length, so that any of them shrinks well. */
export const choice = fc.nat(60);

export function pick<Item>(items: Item[], number: number): Item {
  return items[number % items.length];
}

/** A `common` line is the same whoever writes it. Each `fresh` one is like no other. */
type Kind = 'fresh' | 'common' | 'blank';

export type Change =
  { at: number; removes: number; adds: Kind[] }[] | 'unend' | 'crlf' | 'mode' | 'delete' | 'binary';

export function changes(...kinds: Kind[]): fc.Arbitrary<Change> {
  const adds = fc.array(fc.constantFrom(...kinds), { maxLength: 3 });
  const splice = fc.record({ at: choice, removes: fc.nat(3), adds });
  return fc.oneof(
    { weight: 20, arbitrary: fc.array(splice, { minLength: 1, maxLength: 3 }) },
    { weight: 3, arbitrary: fc.constantFrom('unend', 'unend', 'crlf', 'mode', 'delete', 'binary') },
  );
}

export const change = changes('fresh', 'fresh', 'fresh', 'common', 'blank');

/** `tag` names the fresh lines. A change of lines makes a text of a file that is none. */
export function applied({ form, lines }: Content, change: Change, tag: string): Content {
  const mode = form.type === 'text' ? form.mode : 0o644;
  switch (change) {
    case 'delete':
      return ABSENT;
    case 'binary':
      return { form: { type: 'binary', blob: tag, size: 1, mode }, lines: [] };
    case 'mode':
      return text(lines, mode ^ 0o111);
    case 'unend':
      return text(lines.join('').trimEnd(), mode);
    case 'crlf':
      return text(lines.join('').replace(/\r?\n/g, '\r\n'), mode);
  }
  const next = [...lines];
  let count = 0;
  for (const { at, removes, adds } of change) {
    const added = adds.map((kind) => {
      return { fresh: `${tag}.${count++}\n`, common: 'common\n', blank: '\n' }[kind];
    });
    next.splice(at % (next.length + 1), removes, ...added);
  }
  const ended = next.map((line, index) =>
    index === next.length - 1 || line.endsWith('\n') ? line : `${line}\n`,
  );
  return text(ended, mode);
}
