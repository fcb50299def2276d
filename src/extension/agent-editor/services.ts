import type * as vscode from 'vscode';
import type { Rooms } from '../rooms/rooms';
import type { Terminals } from '../team/terminals';

export interface FormServices {
  rooms: Rooms;
  terminals: Terminals;
  extensionUri: vscode.Uri;
}
