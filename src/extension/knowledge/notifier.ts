import * as vscode from 'vscode';
import { describeClash, describeLoss, excerptOf } from '../../ledger/folds/note-words';
import { isLocalOwner, type Note } from '../../ledger/knowledge/note';
import type { Loss } from '../../ledger/knowledge/rivals';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { noteClashesIn, revealNote, type OpenClash } from './clashes';

/** A notification has no room for the texts and buttons of more. */
const LETTERS = ['A', 'B', 'C'];
const WRITE = 'Write My Own...';
const SHOW = 'Show';

/** Tells the owner once of each conflict between notes, and of each note that is overridden. */
export function notifyOfNotes(rooms: Rooms): vscode.Disposable {
  let told = new Set<string>();

  function review(): void {
    const all = noteClashesIn(rooms);
    for (const open of all.filter(({ clash }) => !told.has(clash.id))) {
      notifyOfClash(open).catch(showError);
    }
    told = new Set(all.map(({ clash }) => clash.id));
  }

  return vscode.Disposable.from(
    rooms.onDidChange(review),
    rooms.onNews(({ room, news }) => {
      if (news.type === 'noteOverridden') {
        notifyOfLoss(room, news).catch(showError);
      }
    }),
  );
}

async function notifyOfClash(open: OpenClash): Promise<void> {
  const { room, clash } = open;
  const { key, notes } = clash;
  const shown = notes.slice(0, LETTERS.length);
  const quotes = shown.map(
    ({ author, body = '' }, index) => `${LETTERS[index]}, by ${author.name}: “${excerptOf(body)}”`,
  );
  // A note that is taken becomes the owner's word, so they must have seen all of it.
  const isWhole = shown.length === notes.length && notes.every(isQuotable);
  const takes = isWhole ? notes.map((_, index) => `Take ${LETTERS[index]}`) : [];
  const text = inertText(`🔀 ${describeClash(clash)} ${quotes.join(' · ')}`);
  const choice = await vscode.window.showWarningMessage(text, ...takes, WRITE, SHOW);
  const taken = notes[takes.indexOf(choice ?? '')];
  if (choice === SHOW) {
    await revealNote(room, notes.at(-1));
  } else if (taken && isStillOpen(open)) {
    await (await room.open()).run({ type: 'adoptNote', id: taken.id });
  } else if (choice === WRITE && isStillOpen(open)) {
    const { askForBody } = await import('./asking');
    const body = await askForBody(key);
    if (body !== undefined) {
      await (await room.open()).run({ type: 'addNote', body, key });
    }
  }
}

/** With quotation marks of its own, one note could seem to end early, or to be another. */
function isQuotable({ body = '' }: Note): boolean {
  return excerptOf(body) === body && !/[“”]/.test(body);
}

/** A notification cannot be taken back, so a click may be stale. This says so if it is. */
function isStillOpen({ room, clash }: OpenClash): boolean {
  const isOpen = room.view?.noteClashes?.some(({ id }) => id === clash.id) ?? false;
  if (!isOpen) {
    const text = `The notes under “${clash.key}” have changed since, so nothing was chosen.`;
    void vscode.window.showInformationMessage(inertText(text));
  }
  return isOpen;
}

async function notifyOfLoss(room: FolderRoom, loss: Loss): Promise<void> {
  const { note, winner } = loss;
  // The command that adds the owner's note says so itself, if that loses at once.
  if (isLocalOwner(note.author) && winner.position.time < note.position.time) {
    return;
  }
  const text = `🔁 ${describeLoss(loss)} It says: “${excerptOf(note.body ?? '')}”`;
  if (await vscode.window.showInformationMessage(inertText(text), SHOW)) {
    await revealNote(room, note);
  }
}
