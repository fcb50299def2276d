import { counted } from '../../common/counted';
import { compare, positionOf, type Position } from '../folds/order';
import { Strays, type LinkCheck } from '../offers/outside';
import type { Doubt, Entry, Hash } from '../record';
import { signerOf } from './roles';
import { announcedName, memberName, type Roster } from './roster';

const MOST_FINDINGS = 20;
const MOST_EXAMPLES = 3;

/** The reported records of one key that have one reason. */
export interface Finding {
  /** `outside`: they are a member's, but name a path outside the room's folder. */
  doubt: Doubt | 'outside';
  /** The key's fingerprint. */
  home: string;
  count: number;
  /** The earliest few, for `quipu why`. */
  examples: Hash[];
  /** No honest use of Quipu explains them. A newcomer's records are unverified, but not this. */
  isSuspicious: boolean;
  /** Says all of the above but the examples. It holds the key's name, which is untrusted text. */
  sentence: string;
}

export interface Report {
  /** How many records are reported. */
  count: number;
  /** The gravest first, then the largest. */
  findings: Finding[];
  /** How many more findings there are. */
  omitted: number;
}

interface Group {
  doubt: Finding['doubt'];
  home: string;
  hashes: Set<Hash>;
  earliest: Position[];
}

/** Counts unverified entries, which may come in any order and more than once. */
export class Tally {
  readonly #groups = new Map<string, Group>();
  readonly #strays: Strays;

  constructor(isLinkedOut?: LinkCheck) {
    this.#strays = new Strays(isLinkedOut);
  }

  /** Answers whether the report may have changed. */
  add(entry: Entry): boolean {
    if (!entry.unverified) {
      return this.#strays.add(entry);
    }
    addTo(this.#groups, entry.unverified, signerOf(entry), positionOf(entry));
    return true;
  }

  /** Undefined if nothing is unverified. */
  report(roster: Roster | undefined): Report | undefined {
    const groups = new Map(this.#groups);
    this.#strays.all.forEach(({ home, position }) => addTo(groups, 'outside', home, position));
    const all = [...groups.values()].map((group) => findingOf(group, roster)).sort(byWeight);
    if (all.length === 0) {
      return undefined;
    }
    const findings = all.slice(0, MOST_FINDINGS);
    const count = all.reduce((sum, finding) => sum + finding.count, 0);
    return { count, findings, omitted: all.length - findings.length };
  }
}

/** The report as lines of text. */
export function spellOutReport({ findings, omitted }: Report): string[] {
  const lines = findings.map(({ isSuspicious, sentence, examples }) =>
    isSuspicious ? `Suspicious: ${sentence} See ${examples.join(', ')}.` : sentence,
  );
  return omitted > 0 ? [...lines, `And ${counted(omitted, 'more finding')}.`] : lines;
}

function addTo(
  groups: Map<string, Group>,
  doubt: Group['doubt'],
  home: string,
  position: Position,
): void {
  const key = `${doubt} ${home}`;
  const group = groups.get(key) ?? { doubt, home, hashes: new Set(), earliest: [] };
  groups.set(key, group);
  if (!group.hashes.has(position.hash)) {
    group.hashes.add(position.hash);
    group.earliest = [...group.earliest, position].sort(compare).slice(0, MOST_EXAMPLES);
  }
}

function findingOf(group: Group, roster: Roster | undefined): Finding {
  const { doubt, home, hashes, earliest } = group;
  const isKnown = (memberName(roster, home) ?? announcedName(roster, home)) !== undefined;
  const isExplained = isKnown && !['intrusion', 'roster', 'outside'].includes(doubt);
  return {
    doubt,
    home,
    count: hashes.size,
    examples: earliest.map(({ hash }) => hash),
    isSuspicious: !isExplained,
    sentence: sentenceFor(group, roster),
  };
}

function sentenceFor({ doubt, home, hashes }: Group, roster: Roster | undefined): string {
  const records = counted(hashes.size, 'record');
  const name = memberName(roster, home);
  const announced = roster?.waiting.get(home)?.name;
  const key = name === undefined ? `The key ${home}` : `The key of ${name} (${home})`;
  switch (doubt) {
    case 'stranger':
      if (roster?.removed.has(home)) {
        return `${key} was turned away, and its ${records} will not count.`;
      }
      return announced === undefined
        ? `${key} is not admitted and has not asked to be, but has signed ${records}.`
        : `${key} awaits admission as "${announced}", with ${records} that will count after that.`;
    case 'removed':
      return `${key} has signed ${records} since it was removed.`;
    case 'intrusion':
      return `${key} has signed ${records} inside what another machine hosts.`;
    case 'roster':
      return `${key} has signed ${records} that would change the roster, which it may not.`;
    case 'elsewhere':
      return `${key} has signed ${records} about the roster of another shared room.`;
    case 'outside':
      return `${key} has signed ${records} about a path outside the room’s folder. Nothing is written there.`;
    case 'future':
      return `${key} has signed ${records} dated more than a day ahead. Check both clocks.`;
  }
}

function byWeight(a: Finding, b: Finding): number {
  return (
    Number(b.isSuspicious) - Number(a.isSuspicious) ||
    Number(a.doubt === 'stranger') - Number(b.doubt === 'stranger') ||
    b.count - a.count ||
    (a.home + a.doubt < b.home + b.doubt ? -1 : 1)
  );
}
