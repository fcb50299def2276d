import { readFile } from 'node:fs/promises';
import path from 'node:path';
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { contributes } from '../../package.json';
import { codeOf, messageOf } from '../common/errors';
import type { Log } from '../common/log';

const KNOWN_KEYS = Object.keys(contributes.configuration.properties);

/** A file of flat keys in JSON with comments, as VS Code's own settings.json is. */
export class Settings {
  readonly #file: string;
  readonly #text: string;
  readonly #root: Node | undefined;
  readonly #values: Record<string, unknown>;

  private constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
    this.#root = this.#parse();
    this.#values = this.#root ? (getNodeValue(this.#root) as Record<string, unknown>) : {};
  }

  /** Only the default file may be absent. */
  static async load(given: string | undefined, home: string, log: Log): Promise<Settings> {
    const file = path.resolve(given ?? path.join(home, 'settings.json'));
    const text = await readText(file).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT' && given === undefined) {
        return '';
      }
      throw new Error(`Cannot read the settings ${file}: ${messageOf(error)}`, { cause: error });
    });
    const settings = new Settings(file, text);
    settings.#warnOfStrangers(log);
    return settings;
  }

  readonly get = (key: string): unknown => this.#values[key];

  /** Runs a check of the setting at `location`, and adds the file and line to its complaint. */
  check<Value>(location: JSONPath, validate: () => Value): Value {
    try {
      return validate();
    } catch (error) {
      throw new Error(`${this.#placeOf(location)}: ${messageOf(error)}`, { cause: error });
    }
  }

  #parse(): Node | undefined {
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

  /** Keys of other extensions pass in silence, so that the editor's own file can be given. */
  #warnOfStrangers(log: Log): void {
    for (const key of Object.keys(this.#values)) {
      const isMeantForUs = /^\s*quipu\b/i.test(key) || KNOWN_KEYS.includes(`quipu.${key}`);
      if (isMeantForUs && !KNOWN_KEYS.includes(key)) {
        log.warn(
          `${this.#placeOf([key])}: "${key}" is ignored. The keys are ${KNOWN_KEYS.join(', ')}.`,
        );
      }
    }
  }

  #placeOf(location: JSONPath): string {
    const node = this.#root && findNodeAtLocation(this.#root, location);
    return node ? this.#placeAt((node.parent ?? node).offset) : this.#file;
  }

  #placeAt(offset: number): string {
    const lines = this.#text.slice(0, offset).split(/\r\n?|\n/);
    return `${this.#file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  }
}

/** Windows PowerShell writes UTF-16. A decoder drops the byte order mark. */
async function readText(file: string): Promise<string> {
  const bytes = await readFile(file);
  const utf16: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
  const encoding = utf16[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw new Error('it is in another encoding. Save it as UTF-8.', { cause: error });
  }
}
