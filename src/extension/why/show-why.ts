import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Step } from '../../room/why/views';
import { visibleText } from '../../webview/shared/visible-text';
import type { Panels } from '../panel/panels';
import { pickText } from '../pick-text';
import type { FolderRoom } from '../rooms/folder-room';
import { roomAround } from '../rooms/room-around';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { openEdit } from './open-edit';
import { stepItems, type StepItem } from './step-items';

export interface WhyParts {
  rooms: Rooms;
  panels: Panels;
  extension: vscode.ExtensionContext;
}

/** What the gutter's menu passes. */
const gutterSchema = z.object({
  uri: z.custom<vscode.Uri>((value) => value instanceof vscode.Uri),
  lineNumber: z.int().positive(),
});

/** Lists the chain behind the line at the cursor, or behind the one whose number was clicked. */
export async function showWhy(parts: WhyParts, clicked: unknown): Promise<void> {
  const { document, line } = await lineInQuestion(clicked);
  const { fsPath } = document.uri;
  const name = path.basename(fsPath);
  await parts.rooms.opened();
  const room = roomAround(parts.rooms, fsPath);
  if (!room) {
    throw new Error(`No agent has worked around ${name}, or its room cannot be opened.`);
  }
  const client = await room.open();
  const { steps } = await client.run({
    type: 'whyLine',
    file: fsPath,
    line,
    text: document.getText(),
  });

  const pick = vscode.window.createQuickPick<StepItem>();
  pick.title = pickText(`Why is ${name}:${line} here?`);
  pick.placeholder = steps.some(canOpen)
    ? 'Choose an edit to see its diff, or a call or a message to open its conversation'
    : visibleText(document.lineAt(line - 1).text.trim());
  pick.items = stepItems(steps);
  pick.matchOnDetail = true;
  pick.onDidAccept(() => {
    const step = pick.selectedItems[0]?.step;
    pick.hide();
    if (step) {
      openStep(parts, room, step).catch(showError);
    }
  });
  pick.onDidHide(() => {
    pick.dispose();
  });
  pick.show();
}

async function lineInQuestion(
  clicked: unknown,
): Promise<{ document: vscode.TextDocument; line: number }> {
  const gutter = gutterSchema.safeParse(clicked).data;
  const editor = vscode.window.activeTextEditor;
  const document = gutter ? await vscode.workspace.openTextDocument(gutter.uri) : editor?.document;
  if (document?.uri.scheme !== 'file') {
    throw new Error('Put the cursor on a line of a file first.');
  }
  return { document, line: gutter?.lineNumber ?? (editor?.selection.active.line ?? 0) + 1 };
}

function canOpen({ row, path: file }: Step): boolean {
  return row !== undefined || file !== undefined;
}

async function openStep(parts: WhyParts, room: FolderRoom, step: Step): Promise<void> {
  const { row, record } = step;
  if (row) {
    const { scope, id, position } = row;
    await parts.panels.show({ room: room.id, scope }, { kind: 'row', id, position });
  } else if (record && step.path !== undefined) {
    await openEdit(room, { path: step.path, edit: record.hash }, parts.extension);
  }
}
