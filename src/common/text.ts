/** What a terminal would obey, or reorder text for: all controls but tab and line feed, and bidi. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** All that cannot be seen for what it is, including every space but the ordinary one. */
const HIDDEN = /[^\P{C}\t\n]|[\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|[^\P{Zs} ]/gu;

const MAX_LINE_LENGTH = 160;

/** Spells out control characters. The spelling is JSON's, so JSON stays valid and equal. */
export function printable(text: string): string {
  return text.replace(CONTROLS, spellOut);
}

/** For what the owner is asked to approve, where nothing may hide. */
export function exact(text: string): string {
  return text.replace(HIDDEN, spellOut);
}

/** For a rule or a call that has to keep to its line of the output. */
export function exactLine(text: string): string {
  return exact(text).replaceAll('\n', ' ⏎ ');
}

/** For prose, where a Windows line ending is only a line ending. */
export function withoutCarriageReturns(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** The start of a text on one line. An ellipsis says that there is more. */
export function oneLine(text: string): string {
  const line = text.slice(0, MAX_LINE_LENGTH).replace(/\r?\n/g, ' ⏎ ');
  return text.length > MAX_LINE_LENGTH ? `${line}…` : line;
}

export function indent(text: string, margin: string): string {
  return margin + text.replaceAll('\n', `\n${margin}`);
}

function spellOut(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0));
  return units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('');
}
