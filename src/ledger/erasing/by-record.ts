import { isErasure } from '../erasure';
import { understand, type Entry } from '../record';
import type { Store } from '../store';
import { cutCopies } from './copies';
import { cut, cutSegments, entriesOf, SEGMENT_VERBS, WHOLE_VERBS, type Cuts } from './cuts';
import { ERASED } from './needles';
import { blanked } from './words';

/** Records of one artifact that show as one thing, and repeat each other's words. */
const KIN = [
  ['channel.message', 'message.edited', 'turn.prompted'],
  [
    'tool.requested',
    'tool.updated',
    'tool.classified',
    'tool.asked',
    'tool.bypassed',
    'tool.executed',
  ],
  ['shell.started', 'shell.printed'],
  ['question.asked', 'question.answered'],
  ['rule.remembered', 'rule.revoked'],
  ...['turn.said', 'turn.thought', 'turn.quoted', 'turn.planned'].map((verb) => [verb]),
  ['blob.added', 'image.added'],
];

const BY_TEXT = 'To take a secret out of it, erase that text instead.';
const REFUSALS: Record<string, string> = {
  'agent.identity': `It says who an agent is, and every record of that agent rests on it. ${BY_TEXT}`,
  'launch.decided': `It is the record of what you consented to. ${BY_TEXT}`,
};
const NO_WORDS =
  'It holds nobody’s words, only what the ledger needs to tell what happened and what was allowed.';

/** A record with its kin and its direct copies. Throws, with the reason, if it has to stay. */
export async function findByRecord(store: Store, entry: Entry): Promise<Cuts> {
  const cuts: Cuts = new Map();
  const refusal = isErasure(entry) ? 'It is the record of an erasure.' : REFUSALS[entry.verb];
  if (refusal === undefined) {
    await cutWithKin(store, cuts, entry);
  }
  if (cuts.size === 0) {
    const name = `The record ${entry.hash.slice(0, 10)} (${entry.verb})`;
    throw new Error(
      entry.erased && refusal === undefined
        ? `${name} is already erased.`
        : `${name} cannot be erased. ${refusal ?? NO_WORDS}`,
    );
  }
  await cutCopies(store, cuts, (copy) => cutWithKin(store, cuts, copy));
  return cuts;
}

/** Whether there is something to take from the record alone, and it may be taken by record. */
export function canLoseWords(entry: Entry): boolean {
  if (isErasure(entry) || Object.hasOwn(REFUSALS, entry.verb)) {
    return false;
  }
  return WHOLE_VERBS.includes(entry.verb) ? entry.patch !== null : blanked(entry) !== undefined;
}

export async function cutWithKin(store: Store, cuts: Cuts, chosen: Entry): Promise<void> {
  const verbs = KIN.find((each) => each.includes(chosen.verb));
  const entries = verbs ? await entriesOf(store, chosen.target.artifact) : [chosen];
  cutWords(
    cuts,
    entries.filter(({ verb }) => verbs?.includes(verb) ?? true),
  );
}

/** Cuts all the words of some entries of one artifact. */
export function cutWords(cuts: Cuts, kin: Entry[]): void {
  cutSegments(cuts, kin, (pieces) => pieces.map((_, index) => (index === 0 ? ERASED : '')));
  for (const entry of kin) {
    const isLost = entry.patch === null && !entry.erased;
    if (isLost || (WHOLE_VERBS.includes(entry.verb) && understand(entry))) {
      cut(cuts, entry);
    } else if (!SEGMENT_VERBS.includes(entry.verb)) {
      const remains = blanked(entry);
      if (remains !== undefined) {
        cut(cuts, entry, remains);
      }
    }
  }
}
