import { isMap, isScalar, isSeq, LineCounter, parseDocument, type Node } from 'yaml';
import type { Problem } from './definitions';
import { causeOf, MOST_YAML_LENGTH, YAML_TOO_LONG } from './limits';

const FENCE = '---';
const YES = ['true', 'yes', 'on'];
const NO = ['false', 'no', 'off'];

/** The keys of a knot or profile, read as people type them, with a problem for what cannot be. */
export class Frontmatter {
  readonly problems: Problem[] = [];
  /** Without a prototype, since a key may be named `__proto__`. */
  readonly lines = Object.create(null) as Record<string, number>;
  /** False if the keys could not be read at all. */
  isReadable = false;
  body = '';
  /** The line after the closing fence. */
  #bodyLine = 1;
  readonly #nodes = new Map<string, unknown>();

  constructor(
    readonly file: string,
    text: string,
  ) {
    const lines = text.split(/\r\n|\r|\n/).map((line) => line.trimEnd());
    const start = lines.findIndex((line) => line.trim() !== '');
    const end = lines.findIndex((line, index) => index > start && line === FENCE);
    if (lines[start]?.trim() !== FENCE) {
      this.report('error', Math.max(start, 0) + 1, 'The file must begin with a line "---".');
    } else if (end === -1) {
      this.report('error', start + 1, 'The frontmatter has no closing line "---".');
    } else {
      this.body = lines
        .slice(end + 1)
        .join('\n')
        .trim();
      this.#bodyLine = Math.min(end + 2, lines.length);
      this.#parse(lines.slice(start + 1, end).join('\n'), start + 1);
    }
  }

  get keys(): string[] {
    return [...this.#nodes.keys()];
  }

  get hasErrors(): boolean {
    return this.problems.some(({ severity }) => severity === 'error');
  }

  /** `place` is a line, or a key. */
  report(severity: Problem['severity'], place: number | string, message: string): void {
    const line = typeof place === 'number' ? place : (this.lines[place] ?? 1);
    this.problems.push({ severity, file: this.file, line, message });
  }

  /** A blank value counts as none. */
  text(key: string): string | undefined {
    const node = this.#nodes.get(key);
    if (node !== undefined && node !== null && !isScalar(node)) {
      this.report('error', key, `"${key}" must be a single value.`);
    }
    return isScalar(node) ? String(node.value).trim() || undefined : undefined;
  }

  required(key: string): string {
    const before = this.problems.length;
    const value = this.text(key);
    if (value === undefined && this.problems.length === before) {
      this.report('error', key, `"${key}" is missing.`);
    }
    return value ?? '';
  }

  requireBody(): void {
    if (this.body === '') {
      this.report(
        'error',
        this.#bodyLine,
        'The prompt is missing. Write it below the frontmatter.',
      );
    }
  }

  flag(key: string): boolean | undefined {
    const value = this.text(key)?.toLowerCase();
    if (value !== undefined && ![...YES, ...NO].includes(value)) {
      this.report('error', key, `"${key}" must be true or false, and not "${value}".`);
    }
    return value === undefined ? undefined : YES.includes(value);
  }

  /** A list, or one value with commas. */
  list(key: string): string[] {
    const node = this.#nodes.get(key);
    const items = isSeq(node) ? node.items : [node].filter(Boolean);
    if (!items.every((item) => isScalar(item))) {
      this.report('error', key, `"${key}" must be a list of names.`);
      return [];
    }
    return items
      .flatMap(({ value }) => String(value).split(/,(?![^(]*\))/))
      .map((item) => item.trim())
      .filter(Boolean);
  }

  #parse(yaml: string, linesAbove: number): void {
    if (yaml.length > MOST_YAML_LENGTH) {
      this.report('error', linesAbove, `The frontmatter ${YAML_TOO_LONG}.`);
      return;
    }
    const lineCounter = new LineCounter();
    const lineAt = (offset = 0): number => linesAbove + lineCounter.linePos(offset).line;
    // Every value stays text, so that a model "4.10" or a name "no" is what was typed.
    const options = { schema: 'failsafe', lineCounter, prettyErrors: false };
    const { errors, contents } = parseDocument(yaml, options);
    const [error] = errors;
    if (error) {
      this.report('error', lineAt(error.pos[0]), `This is not valid YAML: ${causeOf(error)}.`);
    } else if (contents && !isMap(contents)) {
      this.report('error', lineAt(), 'The frontmatter must be lines of the form "key: value".');
    } else {
      this.isReadable = true;
      for (const { key, value } of contents?.items ?? []) {
        const name = String(isScalar(key) ? key.value : key);
        this.#nodes.set(name, value);
        this.lines[name] = lineAt((key as Node | null)?.range?.[0]);
      }
    }
  }
}
