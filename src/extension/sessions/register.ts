import type * as vscode from 'vscode';
import type { RoomOrigin } from '../agent-editor/origins';
import { register } from '../register-command';
import type { ImportServices } from './import-session';

export function registerSessions(services: ImportServices): vscode.Disposable {
  return register('quipu.importSession', async (origin: RoomOrigin) => {
    const { importSession } = await import('./import-session');
    await importSession(services, origin);
  });
}
