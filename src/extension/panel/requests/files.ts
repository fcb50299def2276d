import path from 'node:path';
import * as vscode from 'vscode';
import type { FileRequest } from '../../../webview/protocol/files';
import { compareDraft, takeDraft } from '../../conflicts/actions';
import { openConflict } from '../../conflicts/open-conflict';
import { writeResolution } from '../../conflicts/resolution-editor';
import { openFile } from '../../reading/open-file';
import type { Handlers } from './handler';
import { placeHere } from './members';

export const fileHandlers: Handlers<FileRequest> = {
  async openRoomFile({ scope, path: name, line }, { room }) {
    const place = { path: path.resolve(room.folder.uri.fsPath, name), line };
    await openFile(await placeHere(room, scope, place), room.folder);
  },
  async reviewChanges({ turn, path }, { room }) {
    const review = { room: room.id, subject: { turn }, path };
    await vscode.commands.executeCommand('quipu.reviewChanges', review);
  },
  async showNote({ id }, { room }) {
    await vscode.commands.executeCommand('quipu.knowledge.reveal', { room: room.id, note: { id } });
  },
  async takeDraft({ conflict, draft }, { room }) {
    await takeDraft(openConflict(room, conflict), draft);
  },
  async compareDraft({ conflict, draft }, { room, extension }) {
    await compareDraft(openConflict(room, conflict), draft, extension);
  },
  async writeResolution({ conflict }, { room, extension }) {
    await writeResolution(openConflict(room, conflict), extension);
  },
};
