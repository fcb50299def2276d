import { compare } from '../folds/order';
import { roleOf } from '../members/roles';
import type { Roster } from '../members/roster';
import { understand, type Entry } from '../record';
import { lesserRole, roleSchema } from '../role';
import {
  conflictOf,
  draftOf,
  draftsOf,
  type AgentNamer,
  type Override,
  type Verdict,
} from './cards';
import type { Copy } from './copies';
import { byFirstHunk, contendersAmong, groupsOf, type Contender } from './rivals';

/** More clashes than this are two rewrites of the file, and one ruling settles them all. */
const MOST_CONFLICTS = 20;

export interface Case {
  path: string;
  copies: Copy[];
  /** The entries of the file's `offers:` artifact, in any order. */
  rulings: Entry[];
  roster: Roster;
  nameAgent: AgentNamer;
}

/** The latest ruling on a hunk. `turn` counts rulings from 1. */
type Words = Map<string, { isKept: boolean; turn: number }>;

interface Standing {
  /** Lower is higher. */
  rank: number;
  /** Of the ruling that chose it, or 0. */
  turn: number;
  isDeclined: boolean;
}

/** It depends on the set of records and on the roster, and on nothing of the machine that asks. */
export function verdictOn({ path, copies, rulings, roster, nameAgent }: Case): Verdict {
  const contenders = contendersAmong(copies);
  const losses = lossesAmong(contenders, wordsOf(rulings, roster));
  const standingRivals = ({ rivals }: Contender): Contender[] =>
    [...rivals].filter((rival) => !losses.has(rival)).sort(byFirstHunk);

  const overrides = contenders.flatMap((loser) => {
    const outcome = losses.get(loser);
    const winners = outcome ? draftsOf(standingRivals(loser), nameAgent) : [];
    return outcome ? [{ outcome, loser: draftOf(loser, nameAgent), winners }] : [];
  });

  const tied = contenders.filter((each) => !losses.has(each) && standingRivals(each).length > 0);
  const groups: Contender[][] = groupsOf(tied, (each) => [
    ...standingRivals(each),
    ...tied.filter((other) => areNeighbours(each, other)),
  ]);
  const conflicts = (groups.length > MOST_CONFLICTS ? [tied] : groups).map((group) =>
    conflictOf(group, nameAgent),
  );
  return { path, overrides, conflicts };
}

/** From the highest down, so that nothing loses to a draft that has lost itself. */
function lossesAmong(contenders: Contender[], words: Words): Map<Contender, Override['outcome']> {
  const ranked = contenders
    .map((contender) => ({ contender, ...standingOf(contender, words) }))
    .sort((a, b) => a.rank - b.rank || b.turn - a.turn);
  const losses = new Map<Contender, Override['outcome']>();
  const kept = new Map<Contender, Standing>();
  for (const { contender, ...own } of ranked) {
    const rivals = [...contender.rivals].flatMap((rival) => kept.get(rival) ?? []);
    if (own.isDeclined || rivals.some(({ turn }) => own.turn > 0 && turn > own.turn)) {
      losses.set(contender, 'declined');
    } else if (rivals.some(({ rank }) => rank < own.rank)) {
      losses.set(contender, 'overridden');
    } else {
      kept.set(contender, own);
    }
  }
  return losses;
}

/** What an owner has chosen counts as the owner's. */
function standingOf({ copy, hunks }: Contender, words: Words): Standing {
  const said = hunks.map(({ id }) => words.get(id));
  if (said.every((word) => word?.isKept)) {
    const turn = said.reduce((latest, word) => Math.max(latest, word?.turn ?? 0), 0);
    return { rank: 0, turn, isDeclined: false };
  }
  const roles = new Set(hunks.map(({ edit }) => lesserRole(edit.role, copy.member.role)));
  const rank = roleSchema.options.findIndex((role) => roles.has(role));
  return { rank, turn: 0, isDeclined: said.every((word) => word?.isKept === false) };
}

function wordsOf(rulings: Entry[], roster: Roster): Words {
  const words: Words = new Map();
  const valid = rulings.filter((entry) => roleOf(entry, roster) === 'owner').sort(compare);
  valid.map(understand).forEach((record, index) => {
    if (record?.verb === 'offer.ruled') {
      record.patch.drops.forEach((id) => words.set(id, { isKept: false, turn: index + 1 }));
      record.patch.keeps.forEach((id) => words.set(id, { isKept: true, turn: index + 1 }));
    }
  });
  return words;
}

/** With no line between them. */
function areNeighbours(a: Contender, b: Contender): boolean {
  return a.copy === b.copy && a.span.from <= b.span.to && b.span.from <= a.span.to;
}
