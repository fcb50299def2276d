/**
 * A line that is not UTF-8 is held as text all the same: each of its bytes from 0x80 up becomes a
 * character of the private use area. So any encoding merges by line and comes back byte for byte.
 */
import { isUtf8 } from 'node:buffer';

const OFFSET = 0xf700;
const STRAY = /[\uf780-\uf7ff]/g;
const HIGH = /[\u0080-\u00ff]/g;
const NOT_ASCII = /[\u0080-\uffff]/g;

/**
 * The likeliest meaning of each such byte: Windows-1252, which some releases of Node decode as
 * Latin-1. A wrong guess shows wrongly, and still maps back.
 */
const GUESSES =
  '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ' +
  String.fromCharCode(...Array.from({ length: 0x60 }, (_, index) => 0xa0 + index));

export function hasStrayBytes(text: string): boolean {
  return text.search(STRAY) !== -1;
}

export function decodeLine(bytes: Buffer): string {
  const text = bytes.toString();
  return isUtf8(bytes) && !hasStrayBytes(text)
    ? text
    : bytes.toString('latin1').replace(HIGH, (byte) => shifted(byte, OFFSET));
}

export function encodeLine(line: string): Buffer {
  if (!hasStrayBytes(line)) {
    return Buffer.from(line);
  }
  const bytes = line.replace(STRAY, (stray) => shifted(stray, -OFFSET));
  return Buffer.from(bytes, 'latin1');
}

/** For people and agents to read. */
export function readable(text: string): string {
  return text.replace(STRAY, (stray) => GUESSES.charAt(stray.charCodeAt(0) - OFFSET - 0x80));
}

/** Whether the lines are in an encoding of one byte for each character. */
export function isLegacy(lines: string[]): boolean {
  const special = lines.filter((line) => line.search(NOT_ASCII) !== -1);
  return special.every(hasStrayBytes) && special.some((line) => !isUtf8(encodeLine(line)));
}

/** The index of the first line in UTF-8, if an edit has added one to a file of another encoding. */
export function firstMisfit(before: string[], after: string[]): number | undefined {
  if (!after.some(hasStrayBytes) || !isLegacy(before)) {
    return undefined;
  }
  const index = after.findIndex((line) => line.search(NOT_ASCII) !== -1 && !hasStrayBytes(line));
  return index === -1 ? undefined : index;
}

/** The reverse of `readable`. Undefined if such a file has no byte for one of the characters. */
export function toLegacy(text: string): string | undefined {
  const special = text.match(NOT_ASCII) ?? [];
  if (special.some((character) => !GUESSES.includes(character))) {
    return undefined;
  }
  return text.replace(NOT_ASCII, (character) =>
    String.fromCharCode(OFFSET + 0x80 + GUESSES.indexOf(character)),
  );
}

function shifted(character: string, by: number): string {
  return String.fromCharCode(character.charCodeAt(0) + by);
}
