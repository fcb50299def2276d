import { changesAnything } from '../../ledger/files/blocks';
import { changeBetween, describeContent, type Content } from '../../ledger/files/content';
import { rulingOn, type Direction, type Reversal, type Stop } from '../../ledger/files/reversal';
import { sha256 } from '../../ledger/hash';
import type { TrackedFile } from '../files/tracked-file';
import type { RoomState } from '../room-state';
import { namesOf, placeOf } from './reading';
import type { Preview, PreviewedFile, StopView } from './views';

export interface Plan extends Reversal {
  tracked: TrackedFile;
}

/** What is to become of one file. */
interface Outcome extends Pick<PreviewedFile, 'path' | 'file' | 'blockCount'> {
  now: Content;
  after: Content;
}

export function previewOf(state: RoomState, direction: Direction, plans: Plan[]): Preview {
  const outcomes = plans
    .filter(({ free }) => free.some(changesAnything))
    .map(({ tracked: { path, file, history }, free }) => ({
      path,
      file,
      blockCount: free.length,
      now: history.current.content,
      after: history.after(rulingOn(history, direction, free)).content,
    }));
  return previewOfOutcomes(outcomes, stopsOf(state, plans));
}

/** The token stands for the bytes of each file before and after, so any change voids it. */
export function previewOfOutcomes(outcomes: Outcome[], stops: StopView[]): Preview {
  return {
    token: sha256(outcomes.map((outcome) => sha256(JSON.stringify(outcome))).join()),
    files: outcomes.map(({ now, after, ...rest }) => ({
      ...rest,
      change: changeBetween(now, after),
      now: describeContent(now),
      after: describeContent(after),
    })),
    stops,
  };
}

export function stopsOf(state: RoomState, plans: Plan[]): StopView[] {
  return plans.flatMap(({ tracked: { path, history }, stops }) =>
    stops.filter(isWorthTelling).map((stop): StopView => {
      return { path, line: placeOf(history, stop.block).line, reason: explain(state, stop) };
    }),
  );
}

function isWorthTelling({ block, reason }: Stop): boolean {
  return reason !== 'rename' || changesAnything(block);
}

function explain(state: RoomState, { reason, others }: Stop): string {
  const names = namesOf(state, others).join(' and ');
  switch (reason) {
    case 'overlap':
      return `${names} also changed these lines.`;
    case 'conflict':
      return `${names} wrote another draft of these lines. Resolve that conflict first.`;
    case 'notKept':
      return 'Undo is unavailable, because Quipu does not have the file’s bytes from before and after.';
    case 'orphan':
      return 'It builds on another change that is undone. Redo that first.';
    case 'rename':
      return 'It is half of a rename, and the other half has to stay.';
  }
}
