import * as vscode from 'vscode';
import type { DraftAttachment } from '../../ledger/attachment';
import type { Panels } from '../panel/panels';
import type { PanelServices } from '../panel/services';
import { registerPromptEditor } from '../prompts/prompt-editor';
import { register } from '../register-command';
import { agentFolder } from '../rooms/agent-folder';
import { chooseRoom } from '../rooms/choose-room';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { attachmentFor, selectionAttachment } from './attachments';
import { fixRequest, quickFixProvider } from './quick-fix';

/** The commands that bring the editor's context and the user's prompts to a composer. */
export function registerWriting(
  rooms: Rooms,
  panels: Panels,
  { drafts }: PanelServices,
): vscode.Disposable {
  /** The room of the file's folder, else the one in use, else the one that the user picks. */
  async function roomFor(uri?: vscode.Uri): Promise<FolderRoom | undefined> {
    if (rooms.all.length === 0) {
      throw new Error('Open a folder first. Agents work in one.');
    }
    const folder = uri && vscode.workspace.getWorkspaceFolder(uri);
    const id = folder?.uri.toString() ?? panels.current?.room;
    return (id === undefined ? undefined : rooms.get(id)) ?? chooseRoom(rooms);
  }

  async function attach(uri: vscode.Uri, attachments: DraftAttachment[]): Promise<void> {
    const room = await roomFor(uri);
    if (room) {
      const address = await panels.conversationIn(room);
      drafts.attach(address.scope, attachments);
      await panels.show(address, { kind: 'composer' });
    }
  }

  async function addSelection(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      throw new Error('Select some text in an editor first.');
    }
    const { document, selection, selections } = editor;
    const filled = selections.filter((each) => document.getText(each).trim() !== '');
    const ranges = filled.length > 0 ? filled : [selection];
    await attach(
      document.uri,
      ranges.map((range) => selectionAttachment(document, range)),
    );
  }

  /** The explorer gives all that is selected as well. A tab gives something else in that place. */
  async function addFile(clicked?: unknown, selected?: unknown): Promise<void> {
    const uri = isUri(clicked) ? clicked : vscode.window.activeTextEditor?.document.uri;
    if (uri?.scheme !== 'file') {
      throw new Error('Only a file on disk can be added. Save it, or add a selection of it.');
    }
    const others = Array.isArray(selected) ? selected.filter(isUri) : [];
    const attachments = (others.length > 0 ? others : [uri]).map(({ fsPath }) =>
      attachmentFor(fsPath, { acceptsImages: false }),
    );
    await attach(uri, await Promise.all(attachments));
  }

  async function sendProblem(uri?: vscode.Uri, diagnostic?: vscode.Diagnostic): Promise<void> {
    if (!uri || !diagnostic) {
      throw new Error('Put the caret on a problem, and choose “Fix with Quipu” under Quick Fix.');
    }
    const document = await vscode.workspace.openTextDocument(uri);
    const room = await roomFor(uri);
    if (room) {
      const address = await panels.conversationIn(room);
      const message = fixRequest(document, diagnostic, agentFolder(room, address.scope));
      const client = await room.open();
      await client.run({ type: 'send', scope: address.scope, place: 'panel', ...message });
      await panels.show(address, { kind: 'composer', hasSent: true });
    }
  }

  async function insertPrompt(): Promise<void> {
    const room = await roomFor();
    if (room) {
      await panels.show(await panels.conversationIn(room), {
        kind: 'composer',
        opensPrompts: true,
      });
    }
  }

  return vscode.Disposable.from(
    register('quipu.addSelection', addSelection),
    register('quipu.addFile', addFile),
    register('quipu.sendProblem', sendProblem),
    register('quipu.insertPrompt', insertPrompt),
    register('quipu.managePrompts', async () =>
      (await import('../prompts/manage')).managePrompts(),
    ),
    registerPromptEditor(),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, quickFixProvider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}

function isUri(value: unknown): value is vscode.Uri {
  return value instanceof vscode.Uri;
}
