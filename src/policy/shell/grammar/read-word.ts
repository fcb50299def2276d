import { escape, type Piece, type RawWord, type Step } from './step';

/** The line that a word is in. */
export interface WordContext {
  /** The `$(…)`, `<(…)` or `>(…)` that the grammar found at this place in the line. */
  substitutionAt: (start: number) => { text: string; body: Step } | undefined;
  readLine: (line: string) => Step;
  fault: (reason: string) => void;
}

export const MISREAD = 'syntax that shells may read in different ways';

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/**
 * Takes the quoting out of a word that starts at `start` in its line. The grammar's own nodes lose
 * spaces and miss some substitutions, so this reads the text, and reports where the two disagree.
 */
export function readWord(source: string, start: number, context: WordContext): RawWord {
  return { source, pieces: new WordReader(source, start, context).unquoted() };
}

/** The body of a here-document whose delimiter is not quoted. */
export function readDocument(source: string, start: number, context: WordContext): RawWord {
  return { source, pieces: new WordReader(source, start, context).quoted(false) };
}

class WordReader {
  #at = 0;

  constructor(
    private readonly source: string,
    private readonly start: number,
    private readonly context: WordContext,
  ) {}

  unquoted(): Piece[] {
    const pieces: Piece[] = [];
    while (this.#at < this.source.length) {
      pieces.push(...(this.#take(/\$?"/y) ? this.quoted(true) : [this.#unquotedPiece()]));
    }
    return pieces;
  }

  quoted(endsAtQuote: boolean): Piece[] {
    const pieces = [literal('')];
    const escaped = endsAtQuote ? /\\([$`"\\])|\\\n/y : /\\([$`\\])|\\\n/y;
    while (this.#at < this.source.length) {
      if (endsAtQuote && this.#take(/"/y)) {
        return pieces;
      }
      const match = this.#take(escaped) ?? this.#take(/([^$`"\\]+)/y);
      pieces.push(match ? literal(match[1] ?? '') : (this.#expansion(true) ?? this.#character()));
    }
    if (endsAtQuote) {
      this.context.fault(MISREAD);
    }
    return pieces;
  }

  #unquotedPiece(): Piece {
    const plain = this.#take(/[^ \t\r\n;&|()<>$`'"\\]+/y);
    if (plain) {
      return { kind: 'text', pattern: plain[0] };
    }
    const quoted = this.#take(/'([^']*)'|\\\n|\\(.)/sy);
    if (quoted) {
      return literal(quoted[1] ?? quoted[2] ?? '');
    }
    const withEscapes = this.#take(/\$'((?:[^'\\]|\\.)*)'/sy);
    if (withEscapes) {
      return literal(this.#decode(withEscapes[1] ?? ''));
    }
    const pipe = this.#sees(/[<>]\(/y) && this.#substitution();
    if (pipe) {
      return { kind: 'pipe', body: pipe.body };
    }
    const expansion = this.#expansion(false);
    if (!expansion && !this.#sees(/\$/y)) {
      this.context.fault(MISREAD);
    }
    return expansion ?? this.#character();
  }

  #expansion(isQuoted: boolean): Piece | undefined {
    const variable = this.#take(/\$([a-z_]\w*)(?![\w[])|\$\{([a-z_]\w*)\}/iy);
    if (variable) {
      return { kind: 'variable', source: variable[0], name: variable[1] ?? variable[2], isQuoted };
    }
    const changed = this.#take(/\$[\d@*-]|\$\{#?\w+((:?[-+?]|[#%/^,])[^$`'"\\{}()[\]]*)?\}/y);
    if (changed) {
      return { kind: 'variable', source: changed[0], isQuoted };
    }
    // A name in a sum is not accepted, because the shell would run what its value holds.
    const number = this.#take(/\$[?$!#]|\$\(\([\d\s+*/%-]*\)\)|\$\{PIPESTATUS\[(\d+|[@*])\]\}/y);
    if (number) {
      return { kind: 'output', source: number[0], isQuoted };
    }
    const old = this.#take(/`((?:[^`\\]|\\.)*)`/sy);
    if (old) {
      const line = (old[1] ?? '').replace(isQuoted ? /\\([$`\\"])/g : /\\([$`\\])/g, '$1');
      return { kind: 'output', source: old[0], body: this.context.readLine(line), isQuoted };
    }
    const found = this.#sees(/\$\((?!\()/y) && this.#substitution();
    if (found) {
      return { kind: 'output', source: found.text, body: found.body, isQuoted };
    }
    if (this.#sees(/`|\$([\w({[=~^+]|\\\n)/y)) {
      this.context.fault('an expansion that could run anything');
    }
    return undefined;
  }

  #substitution(): ReturnType<WordContext['substitutionAt']> {
    const found = this.context.substitutionAt(this.start + this.#at);
    this.#at += found?.text.length ?? 0;
    return found;
  }

  /** The inside of `$'…'`. */
  #decode(text: string): string {
    return text.replace(/\\(x[\da-f]{1,2}|u[\da-f]{1,4}|[0-7]{1,3}|.)/gis, (_, code: string) => {
      const number = /^[xu]./.test(code) ? parseInt(code.slice(1), 16) : parseInt(code, 8);
      if (number > 0 && number < 128) {
        return String.fromCharCode(number);
      }
      if (!/^[abefnrtv\\'"]$/.test(code)) {
        this.context.fault(MISREAD);
      }
      return ESCAPES[code] ?? code;
    });
  }

  #character(): Piece {
    return literal(this.source.charAt(this.#at++));
  }

  #sees(sticky: RegExp): boolean {
    sticky.lastIndex = this.#at;
    return sticky.test(this.source);
  }

  #take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    const match = sticky.exec(this.source);
    this.#at += match?.[0].length ?? 0;
    return match;
  }
}

function literal(text: string): Piece {
  return { kind: 'text', pattern: escape(text) };
}
