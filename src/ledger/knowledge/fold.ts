import { groupBy } from '../../common/group-by';
import { actorForFolds } from '../folds/imported-actor';
import { compare, positionOf } from '../folds/order';
import type { Membership } from '../members/members';
import { signerOf } from '../members/roles';
import {
  RECORD_VERSION,
  ROOM_CHANNEL,
  understand,
  type Entry,
  type Hash,
  type Interaction,
} from '../record';
import type { Verb } from '../verbs';
import { idsOf, meantBy } from './ids';
import { mergeKeys, type Folding } from './keys';
import { outranks, type Note, type Staleness, type Standing } from './note';
import { isNoteArtifact, LIMITS, readNoteArtifact } from './patches';
import { COUNTING, settingOf, type Setting } from './setting';

export const NOTE_VERBS: Verb[] = ['knowledge.append', 'knowledge.invalidate'];

/** A note's record, with those that bear on it. */
interface Source {
  entry: Entry;
  id: string;
  causes: Folding[];
  /** The invalidations on its artifact. */
  against: Entry[];
}

/**
 * The room's notes, oldest first, as they stand for `home`. It needs the entries with `NOTE_VERBS`,
 * the agents' identities, and the frontier of each conversation that wrote one, in any order.
 * It takes entries rather than records, because an erased one still counts.
 *
 * With `membership`, the members' notes count too, and stand alike on every member's machine.
 */
export function notesOf(entries: Entry[], home: string, membership?: Membership): Note[] {
  const ordered = entries.map((entry) => ({ ...entry, actor: actorForFolds(entry) })).sort(compare);
  const setting = settingOf(ordered, home, membership);
  const readable = (verb: Verb): Entry[] =>
    ordered.filter((entry) => entry.verb === verb && isReadable(entry));
  const invalidations = groupBy(
    readable('knowledge.invalidate').filter((entry) => !setting.isRewound(entry)),
    ({ target }) => target.artifact,
  );
  const written = readable('knowledge.append');
  const ids = idsOf(written, setting);

  // Time follows causes, so each note meets its parents folded.
  const folded = new Map<Hash, Folding>();
  for (const entry of written) {
    const id = ids.get(entry.hash);
    if (id !== undefined) {
      const causes = entry.caused_by.flatMap((hash) => folded.get(hash) ?? []);
      const against = invalidations.get(entry.target.artifact) ?? [];
      folded.set(entry.hash, foldNote({ entry, id, causes, against }, setting));
    }
  }
  mergeKeys([...folded.values()]);
  return [...folded.values()].map(({ note }) => note);
}

function foldNote({ entry, id, causes, against }: Source, setting: Setting): Folding {
  const record = unlessErased(entry);
  const patch = record?.verb === 'knowledge.append' ? record.patch : undefined;
  const { artifact } = entry.target;
  const { slot } = readNoteArtifact(artifact);
  const circle = setting.circleOf(entry);
  const seen = causes.filter((cause) => slot !== undefined && cause.slot === slot);
  const signer = signerOf(entry);
  const named = patch?.derivedFrom.map((name) => meantBy(name, causes, signer));
  const parents = causes
    .filter((cause) => (named ? named.includes(cause) : !seen.includes(cause)))
    .sort((a, b) => compare(a.note.position, b.note.position));
  // What a home that does not count does to its notes decides nothing about those derived here.
  const basis = parents.filter((parent) => parent.circle === circle).map(({ note }) => note);

  const note: Note = {
    id,
    position: positionOf(entry),
    artifact,
    scope: entry.channel === ROOM_CHANNEL ? undefined : entry.channel,
    author: setting.authorOf(entry),
    body: patch?.body,
    key: patch?.key,
    parents: parents.map((parent) => parent.note.id),
    standing: 'live',
  };
  const invalidation = against.find(
    (each) =>
      setting.circleOf(each) === circle &&
      // Two members may have picked the same artifact.
      (!setting.isShared || each.caused_by.includes(entry.hash)) &&
      !outranks(note.author, setting.authorOf(each)),
  );
  note.staleness = invalidation
    ? stalenessOf(note, invalidation, setting)
    : basis.flatMap(({ staleness }) => staleness ?? []).sort((a, b) => a.time - b.time)[0];
  const conditions: [Standing, boolean][] = [
    ['imported', circle !== COUNTING],
    ['rewound', setting.isRewound(entry) || basis.some(({ standing }) => standing === 'rewound')],
    ['stale', note.staleness !== undefined],
    ['erased', patch === undefined],
  ];
  note.standing = conditions.find(([, holds]) => holds)?.[0] ?? 'live';
  return { note, signer, circle, slot, seen };
}

function stalenessOf({ id }: Note, invalidation: Entry, { authorOf }: Setting): Staleness {
  const record = unlessErased(invalidation);
  const reason = record?.verb === 'knowledge.invalidate' ? record.patch.reason : undefined;
  return { source: id, by: authorOf(invalidation), time: invalidation.time, reason };
}

/** What an erasure leaves in place of the words is no note, and no reason. */
function unlessErased(entry: Entry): Interaction | undefined {
  return entry.patch === null ? undefined : understand(entry);
}

function isReadable(entry: Entry): boolean {
  if (entry.unverified || (entry.synced && !isNoteArtifact(entry.target.artifact))) {
    return false;
  }
  if (entry.patch === null) {
    return entry.v === RECORD_VERSION;
  }
  const record = understand(entry);
  return record !== undefined && (!entry.synced || keepsLimits(record));
}

/** No Quipu writes a longer one, and a member's words go into this home's prompts. */
function keepsLimits(record: Interaction): boolean {
  if (record.verb === 'knowledge.append') {
    const { body, key = '', derivedFrom } = record.patch;
    return (
      body.length <= LIMITS.body && key.length <= LIMITS.key && derivedFrom.length <= LIMITS.parents
    );
  }
  return record.verb === 'knowledge.invalidate' && record.patch.reason.length <= LIMITS.reason;
}
