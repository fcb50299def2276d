import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Diff } from '../../../src/ledger/call';
import { draftEdit } from '../../../src/ledger/files/draft';
import { FileHistory } from '../../../src/ledger/files/history';
import { fileArtifact, type EditPatch } from '../../../src/ledger/files/patches';
import type { Author } from '../../../src/ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../../src/ledger/record';
import { QUIPU } from '../../../src/room/authors';
import type { Dice } from './dice';
import type { Scribe } from './scribe';

const FIRST_FILES = 30;
const PICKS_PER_NEW_FILE = 20;

export interface Source {
  name: string;
  file: string;
  lines: string[];
  history: FileHistory;
}

export type Origin = Pick<EditPatch, 'source' | 'scope' | 'call'>;

/** The files of a project that grows, and of which a few get most of the edits. */
export class Sources {
  readonly all: Source[] = [];

  constructor(
    private readonly scribe: Scribe,
    private readonly dice: Dice,
    private readonly folder: string,
  ) {}

  pick(): Source {
    const isNew = this.all.length < FIRST_FILES || this.dice.oneIn(PICKS_PER_NEW_FILE);
    return isNew ? this.#add() : this.dice.favourite(this.all);
  }

  /** Changes a few lines, which `record` then puts in the ledger. */
  change(source: Source): Diff {
    const { dice } = this;
    const added = Array.from({ length: dice.around(3) }, () => dice.lineOfCode());
    const removed = source.lines.splice(dice.below(source.lines.length), dice.around(3), ...added);
    return { path: source.file, oldText: removed.join(''), newText: added.join('') };
  }

  record({ name, lines, history }: Source, author: Author, origin: Origin, causes: Hash[]): Hash {
    const actor = this.scribe.actorOf(author);
    const form = { type: 'text', encoding: 'utf8', mode: 0o644 } as const;
    const delta = draftEdit(history, actor, { form, lines });
    const statement = { verb: 'workspace.edit', patch: { ...delta, ...origin } } as const;
    const position = this.scribe.write({
      ...statement,
      author,
      channel: ROOM_CHANNEL,
      artifact: fileArtifact(name),
      causes: [...delta.parents, ...causes],
      effect: 'workspace',
    });
    history.add({ ...statement, ...position, actor, role: author.role });
    return position.hash;
  }

  writeToDisk(): void {
    for (const { file, lines } of this.all) {
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, lines.join(''));
    }
  }

  #add(): Source {
    const name = `src/${this.dice.word()}/module${this.all.length}.ts`;
    const lines = Array.from({ length: 20 + this.dice.around(60) }, () => this.dice.lineOfCode());
    const source = { name, file: path.join(this.folder, name), lines, history: new FileHistory() };
    this.all.push(source);
    this.record(source, QUIPU, { source: 'baseline' }, []);
    return source;
  }
}
