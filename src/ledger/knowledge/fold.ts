import { groupBy } from '../../common/group-by';
import { homeOf, nameOf } from '../folds/actor';
import { frontierOf, isRewound } from '../folds/frontier';
import { actorForFolds } from '../folds/imported-actor';
import { compare, positionOf } from '../folds/order';
import {
  RECORD_VERSION,
  ROOM_CHANNEL,
  understand,
  type Entry,
  type Hash,
  type Interaction,
} from '../record';
import type { Verb } from '../verbs';
import { mergeKeys, type Folding } from './keys';
import { rankOf, type Note, type NoteAuthor, type Staleness, type Standing } from './note';
import { readNoteArtifact } from './patches';

export const NOTE_VERBS: Verb[] = ['knowledge.append', 'knowledge.invalidate'];

/** What the rest of the room has to say about the records of notes. */
interface Setting {
  home: string;
  authorOf: (entry: Entry) => NoteAuthor;
  isRewound: (entry: Entry) => boolean;
}

/**
 * The room's notes, oldest first, as they stand for `home`. It needs the entries with `NOTE_VERBS`,
 * the agents' identities, and the frontier of each conversation that wrote one, in any order.
 * It takes entries rather than records, because an erased one still counts.
 */
export function notesOf(entries: Entry[], home: string): Note[] {
  const ordered = entries.map((entry) => ({ ...entry, actor: actorForFolds(entry) })).sort(compare);
  const setting = settingOf(ordered, home);
  const readable = (verb: Verb): Entry[] =>
    ordered.filter((entry) => entry.verb === verb && isReadable(entry));
  const invalidations = groupBy(
    readable('knowledge.invalidate').filter((entry) => !setting.isRewound(entry)),
    identityOf,
  );

  // Time follows causes, so each note meets its parents folded.
  const folded = new Map<Hash, Folding>();
  const ids = new Set<string>();
  for (const entry of readable('knowledge.append')) {
    const causes = entry.caused_by.flatMap((hash) => folded.get(hash) ?? []);
    const folding = foldNote(entry, causes, invalidations.get(identityOf(entry)) ?? [], setting);
    if (!ids.has(folding.note.id)) {
      ids.add(folding.note.id);
      folded.set(entry.hash, folding);
    }
  }
  mergeKeys([...folded.values()]);
  return [...folded.values()].map(({ note }) => note);
}

function foldNote(entry: Entry, causes: Folding[], against: Entry[], setting: Setting): Folding {
  const record = unlessErased(entry);
  const patch = record?.verb === 'knowledge.append' ? record.patch : undefined;
  const { artifact } = entry.target;
  const { slot } = readNoteArtifact(artifact);
  const home = homeOf(entry.actor);
  const seen = causes.filter((cause) => slot !== undefined && cause.slot === slot);
  const parents = causes
    .filter((cause) =>
      patch
        ? patch.derivedFrom.includes(idAt(home, cause.home, cause.note.artifact))
        : !seen.includes(cause),
    )
    .sort((a, b) => compare(a.note.position, b.note.position));
  // What another home does to its notes decides nothing about those that derive from them here.
  const basis = parents.filter((parent) => parent.home === home).map(({ note }) => note);

  const note: Note = {
    id: idAt(setting.home, home, artifact),
    position: positionOf(entry),
    artifact,
    scope: entry.channel === ROOM_CHANNEL ? undefined : entry.channel,
    author: setting.authorOf(entry),
    body: patch?.body,
    key: patch?.key,
    parents: parents.map((parent) => parent.note.id),
    standing: 'live',
  };
  const invalidation = against.find((each) => rankOf(each) >= rankOf(entry));
  note.staleness = invalidation
    ? stalenessOf(note, invalidation, setting)
    : basis.flatMap(({ staleness }) => staleness ?? []).sort((a, b) => a.time - b.time)[0];
  const conditions: [Standing, boolean][] = [
    ['imported', home !== setting.home],
    ['rewound', setting.isRewound(entry) || basis.some(({ standing }) => standing === 'rewound')],
    ['stale', note.staleness !== undefined],
    ['erased', patch === undefined],
  ];
  note.standing = conditions.find(([, holds]) => holds)?.[0] ?? 'live';
  return { note, home, slot, seen };
}

function stalenessOf({ id }: Note, invalidation: Entry, { authorOf }: Setting): Staleness {
  const record = unlessErased(invalidation);
  const reason = record?.verb === 'knowledge.invalidate' ? record.patch.reason : undefined;
  return { source: id, by: authorOf(invalidation), time: invalidation.time, reason };
}

function settingOf(ordered: Entry[], home: string): Setting {
  const records = ordered
    .filter(({ verb }) => !verb.startsWith('knowledge.'))
    .flatMap((entry) => understand(entry) ?? []);
  const names = new Map<string, string>();
  for (const { verb, patch, actor } of records) {
    if (verb === 'agent.identity') {
      names.set(`${patch.id}@${homeOf(actor)}`, patch.name);
    }
  }
  const frontiers = new Map(
    [...groupBy(records, ({ channel }) => channel)].map(([scope, own]) => [scope, frontierOf(own)]),
  );
  return {
    home,
    authorOf: ({ actor, role }) => ({ name: names.get(actor) ?? nameOf(actor), role }),
    isRewound: (entry) => isRewound(frontiers.get(entry.channel) ?? { rewound: [] }, entry),
  };
}

/** What one home calls a note. Two homes may have picked the same id. */
function idAt(here: string, home: string, artifact: string): string {
  const { id } = readNoteArtifact(artifact);
  return home === here ? id : `${id}@${home}`;
}

/** An invalidation reaches only a note of its own home. */
function identityOf({ target, actor }: Entry): string {
  return `${target.artifact}@${homeOf(actor)}`;
}

/** What an erasure leaves in place of the words is no note, and no reason. */
function unlessErased(entry: Entry): Interaction | undefined {
  return entry.patch === null ? undefined : understand(entry);
}

function isReadable(entry: Entry): boolean {
  return entry.patch === null ? entry.v === RECORD_VERSION : understand(entry) !== undefined;
}
