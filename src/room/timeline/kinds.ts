import type { Entry } from '../../ledger/record';
import { PATCHES, type Verb } from '../../ledger/verbs';

/** What a reader sorts records by. `other` also has the verbs that this version does not know. */
export const KINDS = [
  'message',
  'reply',
  'call',
  'permission',
  'file',
  'turn',
  'rewind',
  'knowledge',
  'watch',
  'team',
  'rig',
  'other',
] as const;

export type Kind = (typeof KINDS)[number];

type FamilyOf<Each> = Each extends `${infer Family}.${string}` ? Family : never;

/** By what comes before the dot, so a new family of verbs does not compile until it is here. */
const FAMILIES: Record<FamilyOf<Verb>, Kind> = {
  channel: 'message',
  message: 'message',
  image: 'message',
  mail: 'message',
  question: 'message',
  talk: 'message',
  tool: 'call',
  shell: 'call',
  rule: 'permission',
  launch: 'permission',
  workspace: 'file',
  merge: 'file',
  conflict: 'file',
  inbox: 'file',
  blob: 'file',
  offer: 'file',
  turn: 'turn',
  session: 'turn',
  scope: 'turn',
  row: 'turn',
  frontier: 'rewind',
  knowledge: 'knowledge',
  watch: 'watch',
  agent: 'team',
  roster: 'team',
  status: 'team',
  markdown: 'team',
  pull: 'team',
  rig: 'rig',
  strand: 'rig',
  run: 'rig',
  discord: 'other',
  sharing: 'other',
  member: 'other',
  ledger: 'other',
  record: 'other',
};

const EXCEPTIONS: Partial<Record<Verb, Kind>> = {
  'turn.said': 'reply',
  'turn.thought': 'reply',
  'turn.quoted': 'reply',
  'turn.planned': 'reply',
  'tool.classified': 'permission',
  'tool.asked': 'permission',
  'tool.approved': 'permission',
  'tool.denied': 'permission',
  'tool.cancelled': 'permission',
  'tool.bypassed': 'permission',
};

const BY_VERB = new Map(
  (Object.keys(PATCHES) as Verb[]).map((verb): [string, Kind] => [
    verb,
    EXCEPTIONS[verb] ?? FAMILIES[verb.slice(0, verb.indexOf('.')) as FamilyOf<Verb>],
  ]),
);

export function kindOf({ verb }: Pick<Entry, 'verb'>): Kind {
  return BY_VERB.get(verb) ?? 'other';
}

/** What the store's index can find a kind by. Nobody can list the verbs of `other`. */
export function verbsOf(kind: Kind): string[] | undefined {
  const verbs = [...BY_VERB].filter(([, each]) => each === kind).map(([verb]) => verb);
  return kind === 'other' ? undefined : verbs;
}
