import fc from 'fast-check';
import { contentOf, type Content } from '../../../src/ledger/files/content';

const AWKWARD = [
  '\n',
  '\n',
  '\r\n',
  '\r',
  'a',
  'é',
  '€',
  '😀',
  '\ufeff',
  '\ufffd',
  '\uf7e9',
  '\u2028',
];

const anyText = fc.string({
  unit: fc.oneof(
    { weight: 5, arbitrary: fc.constantFrom(...AWKWARD) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }) },
  ),
  maxLength: 20,
});

const noise = fc.uint8Array().map((bytes) => Buffer.from(bytes));

const encoded = fc.oneof(
  anyText.map((text) => Buffer.from(text)),
  anyText.map((text) => Buffer.from(text, 'latin1')),
  anyText.map((text) => Buffer.from(`\ufeff${text}`)),
  anyText.map((text) => Buffer.from(`\ufeff${text}`, 'utf16le')),
  anyText.map((text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()),
  noise,
);

/** Mostly one encoding, and sometimes a mixture. */
export const anyBytes = fc.oneof(
  encoded,
  fc.array(encoded, { maxLength: 3 }).map((parts) => Buffer.concat(parts)),
);

export function fromBytes(bytes: Buffer): Content {
  return contentOf({ type: 'file', bytes, mode: 0o644 });
}
