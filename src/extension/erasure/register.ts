import type * as vscode from 'vscode';
import { register } from '../register-command';
import type { Rooms } from '../rooms/rooms';

export function registerErasure(rooms: Rooms): vscode.Disposable {
  return register('quipu.eraseRecord', async (argument: unknown) => {
    const { eraseRecord } = await import('./erase-record');
    await eraseRecord(rooms, argument);
  });
}
