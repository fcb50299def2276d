import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { conform } from '../../src/ledger/files/conform';
import { describeContent, encodeText, type Content } from '../../src/ledger/files/content';
import { fromBytes } from './support/bytes';
import { ABSENT, text } from './support/replica';
import { check } from './support/runs';

const ENCODERS = {
  utf8: (all: string) => Buffer.from(all),
  utf8bom: (all: string) => Buffer.from(`\ufeff${all}`),
  utf16: (all: string) => Buffer.from(`\ufeff${all}`, 'utf16le'),
  legacy: (all: string) => Buffer.from(all, 'latin1'),
};
const { utf8, utf8bom, utf16, legacy } = ENCODERS;

function bytesOf({ form, lines }: Content): Buffer | undefined {
  return form.type === 'text' ? encodeText(lines, form.encoding) : undefined;
}

function conformed(base: Buffer, written: Buffer): Buffer | undefined {
  return bytesOf(conform(fromBytes(base), fromBytes(written)));
}

describe('a text that a tool gives back', () => {
  test.each([
    ['its byte order mark', utf8bom('a\nb\n'), utf8('a\nB\n'), utf8bom('a\nB\n')],
    ['UTF-16', utf16('a\né\n'), utf8('A\né\n'), utf16('A\né\n')],
    ['CRLF', utf8('a\r\nb\r\n'), utf8('a\nnew\nb\n'), utf8('a\r\nnew\r\nb\r\n')],
    ['mixed endings', utf8('a\r\nb\nc\n'), utf8('a\nb\nC\n'), utf8('a\r\nb\nC\n')],
    ['bytes it could not read', legacy('é\nb\n'), utf8('\ufffd\nB\n'), legacy('é\nB\n')],
    ['Windows-1252', legacy('é\nb\n'), utf8('é\n€\n'), legacy('é\n\x80\n')],
  ])('regains %s', (_, base, written, expected) => {
    expect(conformed(base, written)).toEqual(expected);
  });

  test.each([
    ['only the endings change', utf8('a\r\nb\r\n'), utf8('a\nb\n')],
    ['only the encoding changes', legacy('é\n'), utf8('é\n')],
    ['only the mark goes', utf8bom('a\n'), utf8('a\n')],
    ['the final newline goes', utf8('a\nb\n'), utf8('A\nb')],
    ['the file had no ending to follow', utf8('a'), utf8('a\r\nb\r\n')],
    ['UTF-8 has private-use characters', utf8('\uf7e9\n'), utf8('\uf7e9\né\n')],
    [
      'a stray byte changes near a replacement character',
      Buffer.concat([utf8('\ufffd\n'), legacy('é\n')]),
      Buffer.concat([utf8('\ufffd\n'), legacy('è\n')]),
    ],
  ])('stays as written when %s', (_, base, written) => {
    expect(conformed(base, written)).toEqual(written);
  });

  test('stays as written when there was no text before', () => {
    expect(conform(ABSENT, text('a\r\n'))).toEqual(text('a\r\n'));
  });

  test('never loses a real change', () => {
    const line = fc.tuple(fc.constantFrom('a', 'b', '', 'é', 'è'), fc.constantFrom('\n', '\r\n'));
    const file = fc
      .tuple(
        fc.array(line),
        fc.constantFrom('', 'end'),
        fc.constantFrom(...Object.values(ENCODERS)),
      )
      .map(([lines, last, encode]) => encode(lines.flat().join('') + last));
    const wording = (bytes: Buffer) => describeContent(fromBytes(bytes)).replaceAll('\r\n', '\n');
    const property = fc.property(file, file, (base, written) => {
      const result = conformed(base, written);

      expect(wording(result)).toBe(wording(written));
      expect(result.equals(base)).toBe(written.equals(base));
    });
    check(1000, property);
  });
});
