import * as vscode from 'vscode';
import { registerSettingFiles } from '../libraries/setting-files';
import { register } from '../register-command';
import type { Rooms } from '../rooms/rooms';
import { PERSONA_TEXTS } from './texts';

export function registerPersonas(rooms: Rooms): vscode.Disposable {
  return vscode.Disposable.from(
    register('quipu.managePersonas', async () => (await import('./manage')).managePersonas(rooms)),
    registerSettingFiles(PERSONA_TEXTS),
  );
}
