import * as vscode from 'vscode';
import * as z from 'zod';
import type { Target } from '../../room/erasure/commands';
import { pickLedger } from '../rooms/choose-room';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { erase } from './erase';

/** `room` is the room's folder, as a path or a URI. */
const recordSchema = z.object({ room: z.string(), hash: z.string() });

export async function eraseRecord(rooms: Rooms, argument: unknown): Promise<void> {
  const { data: record } = recordSchema.safeParse(argument);
  const room = record
    ? roomNamed(rooms, record.room)
    : await pickLedger(rooms, 'Erase from the ledger of which folder?');
  const target = record ? { hash: record.hash } : room && (await askForText(room));
  if (room && target) {
    await erase(await room.open(), target);
  }
}

function roomNamed(rooms: Rooms, folder: string): FolderRoom {
  const room = rooms.get(folder) ?? rooms.get(vscode.Uri.file(folder).toString());
  if (!room) {
    throw new Error(`${folder} is not open in this window.`);
  }
  return room;
}

async function askForText({ folder }: FolderRoom): Promise<Target | undefined> {
  const text = await vscode.window.showInputBox({
    title: `Erase from the Ledger of ${folder.name}`,
    prompt: 'Paste the text to erase, such as a secret. You will see what holds it first.',
    password: true,
    // It is often copied from another window.
    ignoreFocusOut: true,
  });
  return text ? { text } : undefined;
}
