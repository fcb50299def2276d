import { endingRow } from '../../ledger/folds/turn-rows';
import type { Interaction } from '../../ledger/record';
import { earlierPassage } from './history';
import { openingOf, originOf } from './origin';
import { cuePassage, echoPassage, replyPassage, shellPassage } from './passages';
import type { Progress } from './progress';
import { renderCue } from './render/cues';
import type { Thread } from './thread';
import { readRows, readTurn, turnOf } from './turn-reader';

/** Renders again every post that may have shown these records, which are now erased. */
export async function revisePosts(
  thread: Thread,
  progress: Progress,
  records: Interaction[],
): Promise<void> {
  const artifacts = [...new Set(records.map(({ target }) => target.artifact))];
  const turns = new Set(artifacts.flatMap((artifact) => turnOf(artifact) ?? []));
  const shells = artifacts.filter((artifact) => artifact.startsWith('shell:'));
  const isEarlier = thread.link.hasHistory && records.some((record) => thread.precedes(record));
  const passages = [
    ...records.map((record) => {
      const body = renderCue(record);
      return body && cuePassage(thread, record, body);
    }),
    ...(await Promise.all(shells.map((id) => shellPassage(thread, id)))),
    isEarlier ? await earlierPassage(thread) : undefined,
  ];
  await Promise.all([
    ...passages.flatMap((passage) => (passage ? thread.revise(passage) : [])),
    ...[...turns].map((id) => reviseTurn(thread, progress, id)),
  ]);
}

async function reviseTurn(thread: Thread, progress: Progress, id: string): Promise<void> {
  const { ledger } = thread.parts;
  const turn = await readTurn(ledger, id);
  if (!turn) {
    return;
  }
  const [origin, rows] = await Promise.all([originOf(ledger, turn), readRows(ledger, turn)]);
  // Erased, an edited message reads like its original, but it still has an echo of its own.
  const own = origin.turn.id === id ? origin : { turn, isEdited: true };
  const opening = openingOf(origin.turn);
  const ending = endingRow(turn);
  const reply = ending && (await replyPassage(thread, turn, origin, { opening, rows, ending }));
  await Promise.all([
    thread.revise(echoPassage(thread, own)),
    reply && thread.revise(reply),
    progress.showTranscript(turn, { opening, rows, ending }),
  ]);
}
