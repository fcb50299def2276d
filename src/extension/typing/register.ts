import * as vscode from 'vscode';
import type { Log } from '../../common/log';
import { realPath } from '../../room/permissions/real-path';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { unsavedDocuments } from '../unsaved';
import { Typing } from './typing';

/** Brings what the owner types, saved or not, into the merge of each file. */
export function registerTyping(rooms: Rooms, state: vscode.Memento, log: Log): vscode.Disposable {
  // Not dropped on close, which VS Code also reports when a document only changes its language.
  const typings = new WeakMap<vscode.TextDocument, Typing>();
  let openRooms: FolderRoom[] = [];

  function adopt(document: vscode.TextDocument): void {
    if (document.uri.scheme === 'file' && !typings.has(document)) {
      typings.set(document, new Typing(document, { rooms, state, log }));
    }
  }

  function mergeInNewRooms(): void {
    const before = openRooms;
    openRooms = rooms.all.filter(({ view }) => view);
    if (openRooms.some((room) => !before.includes(room))) {
      unsavedDocuments().forEach((document) => typings.get(document)?.merge());
    }
  }

  vscode.workspace.textDocuments.forEach(adopt);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(adopt),
    vscode.workspace.onDidChangeTextDocument((event) => typings.get(event.document)?.follow(event)),
    vscode.workspace.onWillSaveTextDocument((event) =>
      typings.get(event.document)?.willSave(event),
    ),
    vscode.workspace.onDidSaveTextDocument((document) => typings.get(document)?.didSave()),
    rooms.onDidChange(mergeInNewRooms),
    rooms.onNews(({ room, news }) => {
      if (news.type === 'fileChanged') {
        unsavedDocuments()
          .filter(({ fileName }) => realPath(fileName) === news.file)
          .forEach((document) => typings.get(document)?.merge(room));
      }
    }),
  );
}
