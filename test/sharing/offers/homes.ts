import type { Content } from '../../../src/ledger/files/content';
import type { Roster } from '../../../src/ledger/members/roster';
import type { Verdict } from '../../../src/ledger/offers/cards';
import { copiesOf } from '../../../src/ledger/offers/copies';
import { lacking, takenWith, type Piece } from '../../../src/ledger/offers/lacking';
import { within } from '../../../src/ledger/offers/spans';
import { verdictOn } from '../../../src/ledger/offers/verdict';
import type { Entry, Role } from '../../../src/ledger/record';
import { merged } from '../../../src/room/offers/merge';
import { Replica, words, type Author } from '../../merge/support/replica';

/** One member's history of one file, with no room around it. */
export class Home extends Replica {
  readonly rulings: Entry[] = [];

  constructor(
    home: string,
    start: string | Content,
    readonly role: Role = 'owner',
  ) {
    super(home);
    this.edit('outside', asContent(start), [], { source: 'baseline' });
  }

  get entries(): Entry[] {
    return this.records.map((record, time) => entryOf({ ...record, time }));
  }

  write(author: Author, content: string | Content): string[] {
    return this.edit(author, asContent(content));
  }

  /** As git would. */
  pull(content: string | Content): void {
    this.write('outside', content);
  }

  lacks(other: Home): Piece[] {
    return lacking(other.history, this.history);
  }

  /** Each piece as `our words>their words`, with `!` after a clash. */
  offersOf(other: Home): string[] {
    const wordsOf = (lines: string[]) => lines.map((line) => line.trim()).join(' ');
    return this.lacks(other).map(({ ours, theirs, isClash }) => {
      const [old, next] = [within(this.content.lines, ours), within(other.content.lines, theirs)];
      return `${wordsOf(old)}>${wordsOf(next)}${isClash ? '!' : ''}`;
    });
  }

  takeFrom(other: Home, { replaces = false } = {}): void {
    const all = this.lacks(other);
    const pieces = all.filter(({ isClash }) => replaces || !isClash);
    const left = all.filter((piece) => !pieces.includes(piece));
    const splices = pieces.map(({ ours, theirs }) => ({
      span: ours,
      lines: within(other.content.lines, theirs),
    }));
    const taken = takenWith({ theirs: other.history, ours: this.history }, pieces, left);
    if (pieces.length > 0) {
      const content = merged(this.content, other.content, splices);
      this.edit('owner', content, [], { source: 'resolution', taken });
    }
  }

  rule(keeps: string[], drops: string[], time: number): void {
    const ruling = { verb: 'offer.ruled', patch: { keeps, drops }, role: 'owner', time };
    this.rulings.push(
      entryOf({ ...ruling, hash: `${this.home}${time}`, actor: `owner@${this.home}` }),
    );
  }
}

/** As the first of them reaches it, to whom the others' records have come in some `order`. */
export function verdictAt(homes: Home[], order = (entries: Entry[]) => entries): Verdict {
  const members = homes.map(({ home, role }) => ({ home, name: home, role, canTalk: false }));
  const roster = { members: new Map(members.map((each) => [each.home, each])) } as Roster;
  const held = (entriesOf: (home: Home) => Entry[]): Entry[] =>
    order(
      homes.flatMap((home, index) =>
        entriesOf(home).map((entry): Entry =>
          index === 0 ? entry : { ...entry, imported: true, synced: true, granted: home.role },
        ),
      ),
    );
  const { copies } = copiesOf(
    held(({ entries }) => entries),
    roster,
  );
  const rulings = held((home) => home.rulings);
  return verdictOn({ path: 'a.txt', copies, rulings, roster, nameAgent: (_, agent) => agent });
}

function asContent(content: string | Content): Content {
  return typeof content === 'string' ? words(content) : content;
}

function entryOf(
  fields: Pick<Entry, 'hash' | 'actor' | 'role' | 'verb' | 'patch' | 'time'>,
): Entry {
  const envelope = { v: 1, channel: 'room', effect: 'workspace', key: '', signature: '' };
  const target = { artifact: 'file:a.txt', anchor: '' };
  return { ...envelope, target, patch_hash: '', caused_by: [], ...fields };
}
