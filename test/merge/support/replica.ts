import { conflictsOf, rulingFor, type Conflict } from '../../../src/ledger/files/conflicts';
import { splitLines, type Content } from '../../../src/ledger/files/content';
import { draftEdit } from '../../../src/ledger/files/draft';
import { FileHistory } from '../../../src/ledger/files/history';
import type { FileRecord, FileVerb, Hunk } from '../../../src/ledger/files/parts';
import { FILE_PATCHES, type EditPatch } from '../../../src/ledger/files/patches';
import { canonicalJson, sha256 } from '../../../src/ledger/hash';

export const AUTHORS = {
  owner: { role: 'owner', source: 'saved' },
  hana: { role: 'human', source: 'saved' },
  hugo: { role: 'human', source: 'saved' },
  ada: { role: 'agent', source: 'tool' },
  bo: { role: 'agent', source: 'tool' },
  cy: { role: 'agent', source: 'shell' },
  outside: { role: 'agent', source: 'outside' },
} as const;

export type Author = keyof typeof AUTHORS;

export const ABSENT: Content = { form: { type: 'absent' }, lines: [] };

export function text(lines: string | string[], mode = 0o644): Content {
  return {
    form: { type: 'text', encoding: 'utf8', mode },
    lines: typeof lines === 'string' ? splitLines(lines) : lines,
  };
}

/** A line for each word. */
export function words(all: string): Content {
  return text((all.match(/\S+/g) ?? []).map((word) => `${word}\n`));
}

/** One machine's fold of a file. */
export class Replica {
  readonly history = new FileHistory();

  constructor(readonly home = 'home') {}

  static startingWith(content: Content, home?: string): Replica {
    const replica = new Replica(home);
    replica.edit('outside', content, [], { source: 'baseline' });
    return replica;
  }

  get records(): FileRecord[] {
    return this.history.lineage.records;
  }

  get content(): Content {
    return this.history.current.content;
  }

  /** The reverse of `words`. */
  get words(): string {
    return this.content.lines.map((line) => line.trim()).join(' ');
  }

  get conflicts(): Conflict[] {
    return conflictsOf(this.history);
  }

  /** Why each hunk that is left out is out. */
  get losses(): string[] {
    return [...this.history.current.losses.values()].map(({ kind }) => kind).sort();
  }

  fork(home: string): Replica {
    return new Replica(home).receive(this.records);
  }

  /** Replicas share no objects. */
  receive(records: FileRecord[]): this {
    records.forEach((record) => this.history.add(stored(record)));
    return this;
  }

  /** Answers with the ids of its hunks. */
  edit(author: Author, content: Content, missed: string[] = [], facts?: Partial<EditPatch>) {
    const delta = draftEdit(this.history, `${author}@${this.home}`, content, missed);
    const patch = { source: AUTHORS[author].source, ...delta, ...facts };
    const { hash } = this.append(author, 'workspace.edit', patch);
    return this.history.hunksOf(hash).map(({ id }) => id);
  }

  undo(hunks: string[]): FileRecord {
    return this.append('owner', 'workspace.undone', { hunks });
  }

  redo(hunks: string[]): FileRecord {
    return this.append('owner', 'workspace.redone', { hunks });
  }

  take({ drafts }: Conflict, kept: Hunk[]): FileRecord {
    const all = drafts.flatMap(({ hunks }) => hunks);
    const { verb, patch } = rulingFor(all, kept);
    return this.append('owner', verb, patch);
  }

  append(author: Author, verb: FileVerb, fields: object): FileRecord {
    const patch = { ...fields, parents: this.history.lineage.heads };
    const body = { actor: `${author}@${this.home}`, role: AUTHORS[author].role, verb, patch };
    const record = { ...body, hash: sha256(canonicalJson(body)), time: 0 } as FileRecord;
    this.receive([record]);
    return record;
  }
}

/** All that a surface can show of the merge. */
export function outcomeOf({ history, conflicts }: Replica) {
  const { content, lines, losses } = history.current;
  const idsOf = (hunks: Hunk[]) => hunks.map(({ id }) => id);
  return {
    content,
    authors: lines.map(({ hunk }) => hunk.id),
    losses: [...losses].map(([{ id }, { kind, to }]) => ({ id, kind, to: idsOf(to) })),
    cards: conflicts.map(({ id, line, drafts }) => ({
      id,
      line,
      drafts: drafts.map((draft) => ({ ...draft, hunks: idsOf(draft.hunks) })),
    })),
  };
}

/** The record as the ledger gives it back. */
function stored(record: FileRecord): FileRecord {
  const patch = FILE_PATCHES[record.verb].parse(JSON.parse(canonicalJson(record.patch)));
  return { ...record, patch } as FileRecord;
}
