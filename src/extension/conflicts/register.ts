import * as vscode from 'vscode';
import type { Panels } from '../panel/panels';
import { register } from '../register-command';
import type { Rooms } from '../rooms/rooms';
import { ConflictNotifier } from './conflict-notifier';
import { pickConflict } from './pick-conflict';
import { registerResolutionFiles } from './resolution-files';
import { RESOLVE_COMMAND } from './show';

export function registerConflicts(
  rooms: Rooms,
  panels: Panels,
  extension: vscode.ExtensionContext,
): vscode.Disposable {
  return vscode.Disposable.from(
    new ConflictNotifier(rooms, panels, extension),
    register(RESOLVE_COMMAND, () => pickConflict(rooms, extension)),
    registerResolutionFiles(rooms, extension.workspaceState),
  );
}
