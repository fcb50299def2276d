import {
  contentOf,
  encodeText,
  isSameContent,
  splitLines,
  type Content,
} from '../../ledger/files/content';
import { idsOf } from '../../ledger/files/parts';
import { bounded } from '../../ledger/offers/bounded';
import type { Draft, SharedConflict } from '../../ledger/offers/cards';
import { keyOf } from '../../ledger/offers/keys';
import { lacking } from '../../ledger/offers/lacking';
import { offersArtifact } from '../../ledger/offers/patches';
import { hullOf, type Span } from '../../ledger/offers/spans';
import { ROOM_CHANNEL } from '../../ledger/record';
import { OWNER } from '../authors';
import type { CommandOf, Result } from '../commands';
import { keepBlob, snapshotOf } from '../files/blobs';
import type { Open } from '../files/files';
import type { WholeRoom } from '../whole-room';
import { merged, UNFIT_CHARACTERS } from './merge';
import { whyNotNow } from './place';
import { survey, type Survey } from './survey';
import { openUnchanged } from './taking';

export async function ruleOnConflict(
  room: WholeRoom,
  { path, conflict: id, choice }: CommandOf<'ruleOnConflict'>,
): Promise<Result<'ruleOnConflict'>> {
  const { ledger, files } = room;
  if (ledger.members.roster?.members.get(ledger.home)?.role !== 'owner') {
    throw new Error('Only a member whom the roster makes an owner can rule on a conflict.');
  }
  await files.use(async (open) => {
    await ledger.flush();
    const found = await ('text' in choice ? surveyToWrite(room, open, path) : survey(room, path));
    const conflict = found?.verdict?.conflicts.find((each) => each.id === id);
    if (!found || !conflict) {
      throw new Error(`That conflict in ${path} has been settled, or its drafts have changed.`);
    }
    const { drafts } = conflict;
    const keeps =
      'text' in choice
        ? await writeOwnText(room, open, { found, conflict, text: choice.text })
        : drafts.find(({ letter }) => letter === choice.draft)?.hunks;
    if (!keeps) {
      throw new Error('This conflict has no such draft.');
    }
    const drops = drafts.flatMap(({ hunks }) => hunks).filter((hunk) => !keeps.includes(hunk));
    // After the rulings that it has seen, whatever their clocks said.
    const artifact = offersArtifact(path);
    const query = { artifacts: [artifact], verbs: ['offer.ruled'], newestFirst: true, limit: 1 };
    const causes = [...drafts, ...(await ledger.store.query(query))].map(({ hash }) => hash);
    const ruling = { verb: 'offer.ruled', patch: { keeps, drops } } as const;
    ledger.append({ ...ruling, author: OWNER, channel: ROOM_CHANNEL, artifact, causes });
  });
  await room.offers.read();
  return { delay: files.delayOf(files.checkouts.fileOf(path))?.reason };
}

/** A draft's place is in the file as it is recorded, so what else has changed is recorded first. */
async function surveyToWrite(
  room: WholeRoom,
  open: Open,
  path: string,
): Promise<Survey | undefined> {
  const found = await survey(room, path);
  if (!found?.here || !found.verdict?.conflicts.length) {
    return found;
  }
  const obstacle = await whyNotNow(room, path, found.here.history.current.content);
  if (obstacle) {
    throw new Error(`Nothing was written to ${path}. ${obstacle}`);
  }
  await open(found.here.file);
  await room.ledger.flush();
  return survey(room, path);
}

/** Answers with the ids of the hunks that the text consists of. */
async function writeOwnText(
  { ledger }: WholeRoom,
  open: Open,
  { found, conflict, text }: { found: Survey; conflict: SharedConflict; text: string },
): Promise<string[]> {
  const { here } = found;
  const { drafts } = conflict;
  const span = drafts.some(({ isText }) => isText) && spanOf(found, drafts, ledger.home);
  if (!here || !span) {
    throw new Error('This folder has no text in the place of those drafts, so choose one of them.');
  }
  const before = here.history.current.content;
  const isEnded = before.lines[Math.max(span.from, span.to - 1)]?.endsWith('\n') ?? false;
  const lines = splitLines(isEnded && text !== '' && !text.endsWith('\n') ? `${text}\n` : text);
  const own: Content = contentOf({ type: 'file', bytes: encodeText(lines, 'utf8'), mode: 0o644 });
  const content = own.form.type === 'text' ? merged(before, own, [{ lines, span }]) : undefined;
  if (!content) {
    throw new Error(
      own.form.type === 'text' ? UNFIT_CHARACTERS : 'That is too long, or is not text.',
    );
  }
  const snapshot = await snapshotOf(ledger.store, content);
  const after = contentOf(snapshot);
  // What is left of a draft that was made here is part of the owner's text.
  const isKept = (draft: Draft): boolean => draft.text === lines.map(keyOf).join('');
  const kept = drafts.flatMap((draft) =>
    isKept(draft) ? draft.hunks : here.history.hunks(draft.hunks).map(({ id }) => id),
  );
  if (isSameContent(before, after)) {
    return kept;
  }
  const tracked = await openUnchanged(open, here.file, before);
  tracked.ensureBaseline();
  keepBlob(ledger, after, snapshot);
  return [
    ...kept,
    ...idsOf(tracked.edit(after, { author: OWNER, source: 'resolution', causes: [] })),
  ];
}

/** Where the drafts belong in the file here. Undefined if they are parts of a file that is not. */
function spanOf({ here }: Survey, drafts: Draft[], home: string): Span | undefined {
  const ids = new Set(drafts.flatMap(({ hunks }) => hunks));
  const places = drafts.flatMap((draft) => draft.places);
  // Another folder of this home may have made one.
  const spans = drafts
    .filter(({ hunks }) => here?.history.hunks(hunks).length)
    .flatMap((draft) => draft.places)
    .filter((place) => place.home === home)
    .map(({ line, lineCount }) => ({ from: line - 1, to: line - 1 + lineCount }));
  for (const { member, history } of here?.others ?? []) {
    const pieces = here ? bounded(() => lacking(history, here.history)) : [];
    for (const { isWhole, ours } of pieces.filter(({ hunks }) =>
      hunks.some(({ id }) => ids.has(id)),
    )) {
      const drafted = places.find((place) => place.home === member.home)?.lineCount;
      if (isWhole && drafted !== history.current.lines.length) {
        return undefined;
      }
      spans.push(ours);
    }
  }
  return spans.length > 0 ? hullOf(spans) : undefined;
}
