// Cuts Markdown into pieces that can be parsed and mounted one at a time.

/** A run of top-level blocks. */
export interface Piece {
  /** Where it begins in the whole text. */
  start: number;
  text: string;
  /** What makes it a continuation of an oversized block: the fence, or the table's head. */
  lead: string;
  definitions: Definition[];
}

/** The target of a reference-style link, or a footnote. */
export interface Definition {
  /** In lower case, with its brackets. */
  label: string;
  text: string;
}

/** Each piece has a fixed cost, so small blocks go together. */
const SHORTEST = 500;
/** Past this, a list, table or paragraph is cut between its items, rows or lines. */
const LONG = 6000;
/** Past this, anything is cut, because parsing more in one frame would freeze the panel. */
export const LONGEST = 16_000;
/** A longer fence line or table head is not repeated. */
const LONGEST_LEAD = 2000;

const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/;
const RULE = /^ {0,3}([-*_])(?:[ \t]*\1){2,}\s*$/;
const LIST_MARKER = /^ {0,3}(?:[-+*]|\d{1,9}[.)])(?: {1,4}(?=\S)|\s|$)/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const DEFINITION = /^ {0,3}(\[[^\]]+\]):[ \t]*\S/;

/** Splits a text that grows, and reads again only the end of it. */
export class Splitter {
  #text = '';
  #pieces: Piece[] = [];

  split(text: string): Piece[] {
    const known = text.startsWith(this.#text) ? this.#pieces : [];
    // The cut before the last piece may rest on a line that was still unfinished.
    const pieces = known.slice(0, -2);
    let start = known[pieces.length]?.start ?? 0;
    let lead = known[pieces.length]?.lead ?? '';
    do {
      const scanner = new Scanner(lead);
      const end = start + scanner.lengthOfPiece(text.slice(start, start + LONGEST));
      pieces.push({ start, text: text.slice(start, end), lead, definitions: scanner.definitions });
      start = end;
      lead = scanner.lead();
    } while (start < text.length);
    this.#text = text;
    this.#pieces = pieces;
    return pieces;
  }
}

/**
 * The Markdown to render for a piece, given the one-line definitions of the whole text. A footnote
 * therefore shows under the piece that refers to it, and each piece numbers its own.
 */
export function sourceOf(piece: Piece, definitions: Definition[]): string {
  const lowered = definitions.length > 0 ? piece.text.toLowerCase() : '';
  const borrowed = definitions
    .filter((each) => !piece.definitions.includes(each) && lowered.includes(each.label))
    .map((each) => `${each.text.trim()}\n\n`);
  return borrowed.join('') + piece.lead + piece.text;
}

/** Follows just enough of the block structure to know where a cut changes nothing. */
class Scanner {
  readonly definitions: Definition[] = [];
  #fence: { line: string; marks: string } | undefined;
  #tableHead: string | undefined;
  /** How far the content of the open top-level list item is indented. */
  #itemIndent: number | undefined;
  #footnote: Definition | undefined;
  #previous = '';

  constructor(lead: string) {
    for (const line of linesOf(lead)) {
      this.#read(line);
    }
  }

  lengthOfPiece(text: string): number {
    let length = 0;
    for (const line of linesOf(text)) {
      if (this.#mayCutBefore(line, length)) {
        return length;
      }
      if (length + line.length === LONGEST) {
        return length > 0 ? length : lengthOfWords(line);
      }
      this.#read(line);
      length += line.length;
    }
    return length;
  }

  lead(): string {
    const lead = this.#fence?.line ?? this.#tableHead ?? '';
    return lead.length > LONGEST_LEAD ? '' : lead;
  }

  #mayCutBefore(line: string, length: number): boolean {
    if (length < SHORTEST || this.#fence || /^\s/.test(line)) {
      return false;
    }
    const followsBlank = isBlank(this.#previous);
    if (this.#itemIndent === undefined) {
      return followsBlank || (length > LONG && !TABLE_RULE.test(line));
    }
    return LIST_MARKER.test(line) ? length > LONG : followsBlank;
  }

  #read(line: string): void {
    if (this.#fence) {
      const marks = /^ {0,3}(`+|~+)\s*$/.exec(line)?.[1];
      this.#fence = marks?.startsWith(this.#fence.marks) ? undefined : this.#fence;
    } else if (isBlank(line)) {
      this.#tableHead = undefined;
    } else if (this.#footnote && indentOf(line) >= 4) {
      this.#footnote.text += isBlank(this.#previous) ? `\n${line}` : line;
    } else {
      this.#readDefinition(line);
      if (indentOf(line) < (this.#itemIndent ?? Infinity)) {
        this.#readTopLevel(line);
      }
    }
    this.#previous = line;
  }

  #readDefinition(line: string): void {
    const label = DEFINITION.exec(line)?.[1]?.toLowerCase();
    const definition = label === undefined ? undefined : { label, text: line };
    if (definition) {
      this.definitions.push(definition);
    }
    this.#footnote = label?.startsWith('[^') ? definition : undefined;
  }

  #readTopLevel(line: string): void {
    const marks = FENCE.exec(line)?.[1];
    const marker = RULE.test(line) ? undefined : LIST_MARKER.exec(line)?.[0];
    if (marks) {
      this.#fence = { line, marks };
    } else if (TABLE_RULE.test(line) && this.#previous.includes('|')) {
      this.#tableHead ??= this.#previous + line;
    }
    // Text straight after an item continues it, however it is indented.
    if (marker || marks || isBlank(this.#previous)) {
      this.#itemIndent = marker?.length;
    }
  }
}

/** With their line breaks. Lazily, since most pieces end long before the text does. */
function* linesOf(text: string): Generator<string> {
  for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    yield line;
  }
}

function lengthOfWords(line: string): number {
  const afterSpace = line.lastIndexOf(' ') + 1;
  return afterSpace > LONG ? afterSpace : line.replace(/[\uD800-\uDBFF]$/, '').length;
}

function indentOf(line: string): number {
  return (/^[ \t]*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length;
}

function isBlank(line: string): boolean {
  return line.trim() === '';
}
