import * as vscode from 'vscode';
import * as z from 'zod';
import { timelineCommandSchemas } from '../../room/timeline/commands';
import type { TimelineRequest } from '../../webview/protocol/timeline';
import type { Panels } from '../panel/panels';
import { openFile } from '../reading/open-file';
import type { Rooms } from '../rooms/rooms';
import { openEdit } from '../why/open-edit';

export interface TimelineParts {
  rooms: Rooms;
  panels: Panels;
  extension: vscode.ExtensionContext;
}

/** Does what the page asks. Only a `read` has a result. */
export async function carryOut(parts: TimelineParts, request: TimelineRequest): Promise<unknown> {
  if (request.type === 'copy') {
    return vscode.env.clipboard.writeText(request.text);
  }
  const room = parts.rooms.get(request.room);
  if (!room) {
    throw new Error('This folder is no longer open in this window.');
  }
  switch (request.type) {
    case 'read': {
      const command = z.discriminatedUnion('type', timelineCommandSchemas).parse(request.command);
      return (await room.open()).run(command);
    }
    case 'showRow': {
      const { scope, id, position } = request;
      return parts.panels.show({ room: room.id, scope }, { kind: 'row', id, position });
    }
    case 'openFile':
      return openFile({ path: request.path }, room.folder);
    case 'showEdit':
      return openEdit(room, request, parts.extension);
    case 'erase': {
      const record = { room: room.folder.uri.fsPath, hash: request.hash };
      return vscode.commands.executeCommand('quipu.eraseRecord', record);
    }
  }
}
