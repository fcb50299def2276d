import path from 'node:path';
import type { FileTool, Files } from '../files';
import type { Finding } from '../finding';
import { pathBelow } from '../path-below';
import { judgeSearch } from '../search/judge-search';
import { reach } from '../search/reach';
import type { Search } from '../search/search';
import type { Surroundings } from '../surroundings';
import { locate, type Word } from './command';
import { PIPE } from './expand';
import type { Report } from './report';

const STREAMS = /^\/dev\/(null|zero|u?random|stdin|stdout|stderr|fd\/[012])$/;
/** Packages are full of sample keys and editor settings that are nobody's own. */
export const INSTALLED = /(^|\/)(node_modules|site-packages)$/;
/** Unlike `user.key`, which may as well be a property or the name of a test. */
const PLAINLY_A_FILE = /[\\/]|^\.env(\.|$)|^id_|\.(pem|p12|pfx|ppk|keystore)$/i;
/** Only a rule for all that a folder holds matches a file of this name in it. */
const ANY_NAME = '\ue000';
/** Linux opens no longer path. */
const MOST_PATH_LENGTH = 4096;
const MOST_REACHED = 200_000;
const MOST_NAMES_IN_CODE = 2000;

/** Judges the files that one command names, by what it does with each. */
export class Operands {
  readonly files: Files;
  readonly surroundings: Surroundings;

  /** `text` is the command, for the findings that are about it as a whole. */
  constructor(
    private readonly text: string,
    readonly cwd: string | undefined,
    readonly report: Report,
  ) {
    this.files = report.files;
    this.surroundings = report.files.surroundings;
  }

  /** For a program that changes folder first, as `git -C` does. */
  within(folder: Word): Operands {
    const cwd = this.isKnown(folder) ? this.surroundings.realPath(this.pathOf(folder)) : undefined;
    return new Operands(this.text, cwd, this.report);
  }

  /** Only a guess, unless the word `isKnown`. */
  pathOf({ text }: Word): string {
    return locate(this.cwd ?? this.surroundings.folder, text.slice(0, MOST_PATH_LENGTH));
  }

  isKnown({ text, isUnknown }: Word): boolean {
    const hasStart = this.cwd !== undefined || path.isAbsolute(text);
    return !isUnknown && hasStart && text.length <= MOST_PATH_LENGTH;
  }

  isFolder(word: Word): boolean {
    return this.isKnown(word) && this.surroundings.typeOf(this.pathOf(word)) === 'folder';
  }

  /** Its contents are shown. */
  read(word: Word): void {
    if (word.text !== '-') {
      this.#judge('Read', word);
    }
  }

  /** Only its name, its size or the names in it are shown, which a listing of its folder shows too. */
  list(word: Word): void {
    const file = this.pathOf(word);
    if (word.isUnknown) {
      this.mention(word);
    } else if (this.isFolder(word)) {
      this.#listFolder(file);
    } else if (this.isKnown(word) && this.files.restriction('Read', file)) {
      this.#listFolder(path.dirname(file));
      this.#listFolder(path.dirname(this.surroundings.realPath(file)));
    } else {
      this.read(word);
    }
  }

  /** The command needs an allow of its own, so only the deny and ask rules count. */
  restrict(tool: FileTool, word: Word): void {
    if (!isStream(word)) {
      this.report.add(this.files.restriction(tool, this.pathOf(word)));
      this.#demandKnown(word);
    }
  }

  redirect(kind: 'read' | 'write' | 'copy', word: Word): void {
    if (kind !== 'copy' || !/^(\d+-?|-)$/.test(word.text)) {
      this.#judge(kind === 'read' ? 'Read' : 'Edit', word);
    }
  }

  /** An argument of unknown meaning, which may name a file: `x`, `--flag=x`, `-fx`, `@x`, `rev:x`. */
  mention(word: Word): void {
    const { text } = word;
    const bare = text.replace(/^file:\/\//, '');
    if (/^\w+:\/\/|^--?[\w-]*(exclude|ignore)[\w-]*=/.test(bare)) {
      return;
    }
    const forms = [bare, bare.replace(/^-\w/, ''), ...bare.split(/[=@:,;<]/, 20)];
    // In `HEAD:x` or after an unknown `cd`, the disk cannot say whether there is such a file.
    const isOutOfSight = !this.isKnown(word) || bare.includes(':');
    // Prose, such as a commit message, can end like the name of a key.
    const isProse = /\s/.test(text);
    for (const name of new Set(forms.filter(Boolean))) {
      this.#suspect(name, isProse || !(isOutOfSight || PLAINLY_A_FILE.test(name)));
    }
  }

  /** Source code, in which only the name of a file that exists counts. */
  scan({ text }: Word): void {
    const names = new Set(text.match(/[^\s"'`,:;=@(){}[\]<>|\\]+/g));
    [...names].slice(0, MOST_NAMES_IN_CODE).forEach((name) => this.#suspect(name, true));
  }

  /** It goes, with all that is in it. */
  async remove(word: Word): Promise<void> {
    this.report.removesFolders = true;
    const named = word.allOf === undefined ? [word] : [word, { ...word, text: word.allOf }];
    for (const each of named.filter((one) => this.isKnown(one) && one.text !== '')) {
      const denial = this.files.removal(this.pathOf(each));
      if (denial) {
        this.report.add(denial);
        return;
      }
    }
    await this.restrictTree('Edit', word);
  }

  /** `restrict`, also for all that is inside. With `copy`, each is judged by its name there. */
  async restrictTree(
    tool: FileTool,
    word: Word,
    { copy, skips }: { copy?: Word; skips?: (name: string) => boolean } = {},
  ): Promise<void> {
    this.restrict(tool, copy ?? word);
    const root = this.surroundings.realPath(this.pathOf(word));
    if (word.text === '' || !this.isFolder(word) || INSTALLED.test(path.basename(root))) {
      return;
    }
    const search: Search = {
      roots: [root],
      filter: (way) => (INSTALLED.test(way) || skips?.(path.basename(way)) ? 'skip' : undefined),
      advise: () => '',
    };
    const target = copy ? this.surroundings.realPath(this.pathOf(copy)) : root;
    let count = 0;
    let asked: Finding | undefined;
    for await (const { file } of reach(search, root, this.surroundings)) {
      const named = path.join(target, pathBelow(root, file) ?? '');
      const finding = this.files.restriction(tool, named, named);
      if (finding?.verdict === 'deny') {
        const advice = `${word.text} holds ${this.files.show(file)}. Name the files that you need.`;
        this.report.add({ ...finding, advice });
        return;
      }
      asked ??= finding;
      if (++count > MOST_REACHED) {
        this.report.addUnclear(this.text, 'a folder with too many files to check');
        break;
      }
    }
    this.report.add(asked);
  }

  /** The contents of all that is in `root` may be shown. */
  async search(root: Word, search: Omit<Search, 'roots'>): Promise<void> {
    if (this.isFolder(root)) {
      this.report.add(
        ...(await judgeSearch({ ...search, roots: [this.pathOf(root)] }, this.files)),
      );
    } else {
      this.read(root);
    }
  }

  #judge(tool: FileTool, word: Word): void {
    if (this.isKnown(word) && !isStream(word)) {
      this.report.add(this.files.judge(tool, this.pathOf(word)));
    } else {
      this.restrict(tool, word);
    }
  }

  #listFolder(folder: string): void {
    const own = this.files.judge('Read', folder);
    const inside = this.files.restriction('Read', `${folder}${path.sep}${ANY_NAME}`);
    this.report.add(own, inside && { ...inside, subject: own.subject });
  }

  #demandKnown(word: Word): void {
    if (!this.isKnown(word)) {
      this.report.addUnclear(this.text, 'a file that is only known when the line runs');
    }
  }

  #suspect(name: string, mustExist: boolean): void {
    const { home, typeOf } = this.surroundings;
    const file = this.pathOf({ text: name.replace(/^~(?=\/|$)/, () => home) });
    if (!mustExist || typeOf(file) !== undefined) {
      this.report.add(this.files.restriction('Read', file));
    }
  }
}

function isStream({ text }: Word): boolean {
  return text === PIPE || STREAMS.test(text);
}
