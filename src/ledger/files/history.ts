import type { Hash } from '../record';
import { hunksOf } from './hunks';
import { Lineage } from './lineage';
import type { PastErasure } from './lingering';
import { overlapsBetween } from './overlap';
import {
  hunkId,
  idsOf,
  isMark,
  type Edit,
  type FileRecord,
  type Hunk,
  type Line,
  type Mark,
} from './parts';
import type { LineId } from './patches';
import { judge, type Standings } from './verdict';
import { versionOf, type Version } from './version';
import { Weave } from './weave';

/** What a mark says, so that its effect can be seen before it is recorded. */
export type Ruling = { [Each in Mark as Each['verb']]: Pick<Each, 'verb' | 'patch'> }[Mark['verb']];

/** The fold of one file. All that it answers depends on the set of records, not on their order. */
export class FileHistory {
  readonly weave = new Weave();
  readonly lineage = new Lineage();
  readonly #hunks = new Map<string, Hunk>();
  readonly #contested = new Set<Hunk>();
  readonly #marks: Mark[] = [];
  /** Hunks whose authors did not see each other. Comparing them needs the order of the weave. */
  readonly #uncompared: [Hunk[], Hunk[]][] = [];
  #current: Version | undefined;
  /** An edit asks for its author's version several times. */
  #lastAsked: { key: string; version: Version } | undefined;

  /** `erasure` is present if the file had a history before this one. */
  constructor(
    records: FileRecord[] = [],
    readonly erasure?: PastErasure,
  ) {
    records.forEach((record) => this.add(record));
  }

  /** A record waits until its parents have come. */
  add(record: FileRecord): void {
    this.lineage.add(record, (ready, strangers) => {
      if (ready.verb === 'workspace.edit') {
        this.#addEdit(ready, strangers);
        this.#current = this.#lastAsked = undefined;
      } else if (isMark(ready) && ready.role === 'owner') {
        this.#marks.push(ready);
        this.#current = this.#lastAsked = undefined;
      }
    });
  }

  get isEmpty(): boolean {
    return this.lineage.records.length === 0;
  }

  /** The merge of everything. */
  get current(): Version {
    this.#current ??= this.#version([], []);
    return this.#current;
  }

  /** The file for one who has not seen these hunks and marks, nor what is built on them. */
  without(ids: string[]): Version {
    if (ids.length === 0) {
      return this.current;
    }
    const key = ids.join();
    if (this.#lastAsked?.key !== key) {
      this.#lastAsked = { key, version: this.#version(ids, []) };
    }
    return this.#lastAsked.version;
  }

  /** The file as it would be after these rulings. */
  after(...rulings: Ruling[]): Version {
    return this.#version([], rulings);
  }

  /** Leaves out the ids that name no hunk. */
  hunks(ids: string[]): Hunk[] {
    return ids.flatMap((id) => this.#hunks.get(id) ?? []);
  }

  hunksOf(edit: Hash): Hunk[] {
    const record = this.lineage.get(edit);
    return record ? this.hunks(idsOf(record)) : [];
  }

  /** Skips an edit that does not fit the history which it follows. */
  #addEdit(edit: Edit, strangers: FileRecord[]): void {
    const { client, update, missed = [], hidden = [] } = edit.patch;
    const root = edit.patch.root ? this.#hunks.get(hunkId(edit.patch.root, 0)) : undefined;
    // Whether these have come yet differs from one machine to the next.
    const foreign = new Set(strangers.map(({ hash }) => hash));
    const find = (id: LineId): Line | undefined => {
      const line = this.weave.find(id);
      return line && !foreign.has(line.hunk.edit.hash) ? line : undefined;
    };
    const hunks = hunksOf(edit, find, root);
    const lines = hunks?.flatMap(({ adds }) => adds) ?? [];
    if (!hunks || !this.weave.add({ client, update, lines }, find)) {
      return;
    }
    for (const hunk of hunks) {
      this.#hunks.set(hunk.id, hunk);
      hunk.basis.forEach(({ heirs }) => heirs.push(hunk));
      for (const { removers } of hunk.removes) {
        removers.forEach((rival) => this.#oppose(hunk, rival));
        removers.push(hunk);
      }
    }
    const unseen = [...missed, ...hidden, ...strangers.flatMap(idsOf)];
    this.#uncompared.push([hunks, this.hunks(unseen)]);
  }

  #oppose(one: Hunk, other: Hunk): void {
    one.rivals.add(other);
    other.rivals.add(one);
    this.#contested.add(one).add(other);
  }

  #version(unseen: string[], rulings: Ruling[]): Version {
    const weave = this.weave.lines();
    for (const [hunks, others] of this.#uncompared.splice(0)) {
      overlapsBetween(hunks, others).forEach(([one, other]) => this.#oppose(one, other));
    }
    const left = new Set(unseen);
    const marks = this.lineage.sorted(this.#marks).filter(({ hash }) => !left.has(hash));
    const standings = this.#standingsAfter([...marks, ...rulings]);
    this.hunks(unseen).forEach((hunk) => standings.withdrawn.set(hunk, 'unseen'));
    return versionOf(weave, judge(standings));
  }

  #standingsAfter(rulings: Ruling[]): Standings {
    const withdrawn: Standings['withdrawn'] = new Map();
    const chosen = new Set<Hunk>();
    for (const { verb, patch } of rulings) {
      switch (verb) {
        case 'workspace.undone':
          this.hunks(patch.hunks).forEach((hunk) => withdrawn.set(hunk, 'undone'));
          break;
        case 'workspace.redone':
          this.hunks(patch.hunks).forEach((hunk) => withdrawn.delete(hunk));
          break;
        case 'merge.resolve':
          this.hunks(patch.drops).forEach((hunk) => withdrawn.set(hunk, 'declined'));
          for (const hunk of this.hunks(patch.keeps)) {
            withdrawn.delete(hunk);
            chosen.add(hunk);
          }
          break;
      }
    }
    const knew: Standings['knew'] = ({ edit }, other) =>
      !edit.patch.missed && !this.lineage.since([edit.hash]).includes(other.edit);
    return { contested: this.#contested, withdrawn, chosen, knew };
  }
}
