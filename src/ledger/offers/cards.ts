import { groupBy } from '../../common/group-by';
import { describeContent } from '../files/content';
import { letterOf } from '../files/conflicts';
import { byId, type Edit } from '../files/parts';
import { nameOf } from '../folds/actor';
import { sha256 } from '../hash';
import type { Member } from '../members/roster';
import { lesserRole, type Role } from '../role';
import { keyOf } from './keys';
import type { Contender } from './rivals';
import { hullOf, within } from './spans';

/** How members' changes to one file stand against each other. It is the same on every machine. */
export interface Verdict {
  path: string;
  overrides: Override[];
  conflicts: SharedConflict[];
}

export interface Override {
  /** `declined`: by an owner's ruling, and not by rank. */
  outcome: 'overridden' | 'declined';
  loser: Draft;
  /** None if a ruling has declined every draft. */
  winners: Draft[];
}

/** Drafts of the same lines on several homes, between which no rank decides. */
export interface SharedConflict {
  /** Changes whenever its drafts do, so that nobody chooses between drafts that they have not seen. */
  id: string;
  /** A, B and so on, by hash. */
  drafts: (Draft & { letter: string })[];
}

export interface Draft {
  /** The lowest among its edits. */
  hash: string;
  hunks: string[];
  authors: DraftAuthor[];
  /** The homes that hold it, each with the line at which it begins there, from 1. */
  places: { home: string; line: number; lineCount: number }[];
  /** With `\n` for every ending. Empty if it deletes the lines. */
  text: string;
  /** False if `text` only describes it, as for a binary file. */
  isText: boolean;
}

export interface DraftAuthor {
  home: string;
  /** An agent and its member, as in "Ada (Bea)", or the member alone. */
  name: string;
  /** As far as the roster grants it. */
  role: Role;
  agent?: string;
  scope?: string;
}

/** The name of an agent, by its home and id. */
export type AgentNamer = (home: string, agent: string) => string | undefined;

export function conflictOf(contenders: Contender[], nameAgent: AgentNamer): SharedConflict {
  const drafts = draftsOf(contenders, nameAgent);
  return {
    id: sha256(JSON.stringify(drafts.map(({ hunks, text }) => [hunks, text]))).slice(0, 16),
    drafts: drafts.map((draft, index) => ({ letter: letterOf(index), ...draft })),
  };
}

/** One for each home, by hash. Homes that have written the same share one. */
export function draftsOf(contenders: Contender[], nameAgent: AgentNamer): Draft[] {
  const byHome = [...groupBy(contenders, ({ copy }) => copy)]
    .map(([copy, own]) => draftOf({ copy, ...joined(own) }, nameAgent))
    .sort((a, b) => (a.hash < b.hash ? -1 : 1));
  return [...groupBy(byHome, ({ text }) => text).values()].map((twins) =>
    twins.reduce((first, twin) => ({
      ...first,
      hunks: [...first.hunks, ...twin.hunks],
      authors: [...first.authors, ...twin.authors],
      places: [...first.places, ...twin.places],
    })),
  );
}

export function draftOf(
  { copy: { member, history }, hunks, span }: Omit<Contender, 'rivals'>,
  nameAgent: AgentNamer,
): Draft {
  const { form, lines } = history.current.content;
  const authors = hunks.map(({ edit }) => authorOf(member, edit, nameAgent));
  return {
    hash: hunks[0]?.edit.hash ?? '',
    hunks: hunks.map(({ id }) => id),
    authors: [...new Map(authors.map((author) => [JSON.stringify(author), author])).values()],
    places: [{ home: member.home, line: span.from + 1, lineCount: span.to - span.from }],
    text: describeContent({ form, lines: within(lines, span).map(keyOf) }),
    isText: form.type === 'text',
  };
}

/** Undefined for what the member typed. */
export function agentOf({ actor, role }: Edit): string | undefined {
  return role === 'owner' ? undefined : nameOf(actor);
}

function joined(contenders: Contender[]): Pick<Contender, 'hunks' | 'span'> {
  return {
    hunks: contenders.flatMap(({ hunks }) => hunks).sort(byId),
    span: hullOf(contenders.map(({ span }) => span)),
  };
}

function authorOf(member: Member, edit: Edit, nameAgent: AgentNamer): DraftAuthor {
  const { home, name } = member;
  const role = lesserRole(edit.role, member.role);
  const agent = agentOf(edit);
  if (agent === undefined) {
    return { home, name, role };
  }
  const agentName = nameAgent(home, agent) ?? 'An agent';
  return { home, name: `${agentName} (${name})`, role, agent, scope: edit.patch.scope };
}
