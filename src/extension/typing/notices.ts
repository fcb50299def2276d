import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import type { InboxNote } from '../../ledger/files/patches';
import { visibleText } from '../../webview/shared/visible-text';
import { clipped, inertText } from '../notification-text';
import type { Panels } from '../panel/panels';
import { columnForReading } from '../reading/column';
import { readOnlyDocument } from '../reading/read-only';
import type { Address } from '../rooms/address';
import { locate, nameAgent } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';

/** What one conversation loses within this time is one notice. */
const BURST_MS = 500;
const COMPARE = 'Compare';
const SHOW = 'Show Conversation';
const OFFERS = 'Show Offers';

type Notes = [InboxNote, ...InboxNote[]];

/** Tells the owner when an agent's draft is overridden, or a file cannot be watched or written. */
export function notifyOfFiles(
  rooms: Rooms,
  panels: Panels,
  extension: vscode.ExtensionContext,
): vscode.Disposable {
  const bursts = new Map<string, { notes: Notes; timer: NodeJS.Timeout }>();

  function gather(address: Address, note: InboxNote): void {
    const burst = bursts.get(address.scope);
    if (burst) {
      burst.notes.push(note);
      return;
    }
    const notes: Notes = [note];
    const timer = setTimeout(() => {
      bursts.delete(address.scope);
      notify(address, notes).catch(showError);
    }, BURST_MS);
    bursts.set(address.scope, { notes, timer });
  }

  async function notify(address: Address, notes: Notes): Promise<void> {
    const located = locate(rooms, address);
    const agent = located ? nameAgent(rooms, located) : 'An agent';
    const buttons = [COMPARE, ...(located ? [SHOW] : []), ...(isByMember(notes) ? [OFFERS] : [])];
    const choice = await vscode.window.showInformationMessage(noticeText(agent, notes), ...buttons);
    if (choice === COMPARE) {
      await compare(agent, notes, extension);
    } else if (choice === SHOW) {
      await panels.show(address);
    } else if (choice === OFFERS) {
      await vscode.commands.executeCommand('quipu.offers.focus');
    }
  }

  return vscode.Disposable.from(
    rooms.onNews(({ room, news }) => {
      if (news.type === 'overridden') {
        gather({ room: room.id, scope: news.scope }, news.note);
      } else if (news.type === 'fileTrouble') {
        void vscode.window.showWarningMessage(inertText(news.message));
      }
    }),
    { dispose: () => bursts.forEach(({ timer }) => clearTimeout(timer)) },
  );
}

/** Such as "🔁 Ada was overridden by you at notes.txt:3 and 2 other places." */
function noticeText(agent: string, notes: Notes): string {
  const others = new Set(notes.map(placeOf)).size - 1;
  const rest = others > 0 ? ` and ${counted(others, 'other place')}` : '';
  const place = clipped(placeOf(notes[0]));
  const stays = isByMember(notes) ? ' Its lines stay here until you take the offer.' : '';
  return inertText(`🔁 ${agent} was overridden by ${winnersOf(notes)} at ${place}${rest}.${stays}`);
}

function isByMember(notes: Notes): boolean {
  return notes.some(({ contested }) => contested);
}

async function compare(
  agent: string,
  notes: Notes,
  extension: vscode.ExtensionContext,
): Promise<void> {
  const isOneFile = notes.every((note) => note.path === notes[0].path);
  const name = isOneFile ? visibleText(path.posix.basename(notes[0].path)) : 'Overridden';
  const side = (textOf: (note: InboxNote) => string): vscode.Uri => {
    const parts = notes.map(
      (note) => (notes.length > 1 ? `${placeOf(note)}\n` : '') + textOf(note),
    );
    return readOnlyDocument(name, parts.join('\n'), extension);
  };
  await vscode.commands.executeCommand(
    'vscode.diff',
    side(({ yours }) => yours),
    side(({ theirs }) => theirs.map(({ text }) => text).join('')),
    visibleText(`${name} (${agent} ↔ ${winnersOf(notes)})`),
    { viewColumn: columnForReading() },
  );
}

function winnersOf(notes: Notes): string {
  const authors = notes.flatMap(({ theirs }) => theirs.flatMap(({ author }) => author.split(', ')));
  return [...new Set(authors)].map((author) => (author === 'owner' ? 'you' : author)).join(' and ');
}

function placeOf(note: InboxNote): string {
  return `${note.path}:${note.line}`;
}
