import { readFileSync } from 'node:fs';
import {
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { contributes } from '../../package.json';
import { codeOf, messageOf } from '../common/errors';

const KNOWN_KEYS = Object.keys(contributes.configuration.properties);
/** What holds settings without being one, such as `quipu` and `quipu.rig`. */
const GROUPS = KNOWN_KEYS.map((key) => key.slice(0, key.lastIndexOf('.')));

/** The parser calls itself for each level. Editors' settings go about ten deep. */
const MOST_DEPTH = 100;
const MOST_MB = 5;

/** A property at any depth, with the keys that lead to it. */
interface Property {
  path: string[];
  value: Node;
  offset: number;
}

/** One reading of a file of JSON with comments, as VS Code's own settings.json is. */
export class SettingsFile {
  readonly #file: string;
  readonly #text: string;
  readonly #properties: Property[];

  private constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
    this.#properties = propertiesOf(this.#parse(), []);
  }

  static read(file: string, { mayBeAbsent }: { mayBeAbsent: boolean }): SettingsFile {
    let text = '';
    try {
      text = readText(file);
    } catch (error) {
      if (!mayBeAbsent || !['ENOENT', 'ENOTDIR'].includes(String(codeOf(error)))) {
        throw new Error(`Cannot read the settings ${file}: ${messageOf(error)}`, { cause: error });
      }
    }
    return new SettingsFile(file, text);
  }

  /** As in VS Code, `"a.b.c": 1`, `"a.b": {"c": 1}` and `"a": {"b": {"c": 1}}` say the same. */
  get(key: string): unknown {
    return this.#valueAt(key.split('.'));
  }

  /** `FILE:LINE:COLUMN` of a setting, or of an entry in it. Undefined if the file lacks it. */
  placeOf(key: string, ...entry: string[]): string | undefined {
    const [property] = this.#within([...key.split('.'), ...entry]);
    return property && this.#placeAt(property.offset);
  }

  /** Keys of other extensions pass in silence, so that the editor's own file can be given. */
  strangers(): string[] {
    const complaints = new Map<string, string>();
    for (const { path, offset } of this.#properties) {
      const key = path.slice(0, GROUPS.includes(path.slice(0, 2).join('.')) ? 3 : 2).join('.');
      const isMeantForUs = /^\s*quipu\b/i.test(key) || KNOWN_KEYS.includes(`quipu.${key}`);
      if (isMeantForUs && ![...GROUPS, ...KNOWN_KEYS].includes(key) && !complaints.has(key)) {
        const complaint = `"${key}" is ignored. The keys are ${KNOWN_KEYS.join(', ')}.`;
        complaints.set(key, `${this.#placeAt(offset)}: ${complaint}`);
      }
    }
    return [...complaints.values()];
  }

  #valueAt(path: string[]): unknown {
    const properties = this.#within(path);
    const last = properties.at(-1);
    if (!last) {
      return undefined;
    }
    const isPlain = (each: Property): boolean =>
      each.path.length === path.length && each.value.type !== 'object';
    const key = path.join('.');
    // Elsewhere the last one wins, but here that would drop a list of denials without a word.
    if (key.startsWith('quipu.permissions') && properties.length > 1 && properties.some(isPlain)) {
      throw new Error(`${this.#placeAt(last.offset)}: ${key} is set twice.`);
    }
    if (isPlain(last)) {
      return getNodeValue(last.value);
    }
    const names = new Set(properties.flatMap((each) => each.path[path.length] ?? []));
    return Object.fromEntries([...names].map((name) => [name, this.#valueAt([...path, name])]));
  }

  #within(path: string[]): Property[] {
    return this.#properties.filter((each) => path.every((key, index) => each.path[index] === key));
  }

  #parse(): Node | undefined {
    this.#refuseDeep();
    const errors: ParseError[] = [];
    const root = parseTree(this.#text, errors, {
      allowTrailingComma: true,
      allowEmptyContent: true,
    });
    if (errors[0]) {
      const words = printParseErrorCode(errors[0].error).replace(/\B(?=[A-Z])/g, ' ');
      throw new Error(
        `${this.#placeAt(errors[0].offset)}: Not valid JSON: ${words.toLowerCase()}.`,
      );
    }
    if (root && root.type !== 'object') {
      throw new Error(`${this.#placeAt(root.offset)}: The settings must be an object in { }.`);
    }
    return root;
  }

  #refuseDeep(): void {
    let depth = 0;
    const enter = (offset: number): void => {
      if (++depth > MOST_DEPTH) {
        throw new Error(`${this.#placeAt(offset)}: This is nested more than ${MOST_DEPTH} deep.`);
      }
    };
    const leave = (): void => {
      depth--;
    };
    visit(this.#text, {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
    });
  }

  #placeAt(offset: number): string {
    const lines = this.#text.slice(0, offset).split(/\r\n?|\n/);
    return `${this.#file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  }
}

/** Only the keys of the outermost object are split at their dots. */
function propertiesOf(node: Node | undefined, parent: string[]): Property[] {
  const members = node?.type === 'object' ? (node.children ?? []) : [];
  return members.flatMap(({ children: [name, value] = [], offset }) => {
    const key = String(name?.value);
    const path = parent.length === 0 ? key.split('.') : [...parent, key];
    return value ? [{ path, value, offset }, ...propertiesOf(value, path)] : [];
  });
}

/** Windows PowerShell writes UTF-16. A decoder drops the byte order mark. */
function readText(file: string): string {
  const bytes = readFileSync(file);
  if (bytes.length > MOST_MB * 1024 * 1024) {
    throw new Error(`it is larger than ${MOST_MB} MB.`);
  }
  const utf16: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
  const encoding = utf16[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw new Error('it is in another encoding. Save it as UTF-8.', { cause: error });
  }
}
