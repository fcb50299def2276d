import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

/** Lets this extension host, and any other, answer the window first. */
const HEAD_START_MS = 200;

/**
 * Resolves once a command that the user has already chosen has begun. The window asks its extension
 * hosts before it runs a command for the first time, so what it sends later can arrive earlier.
 */
export async function afterPendingCommands(): Promise<void> {
  await sleep(HEAD_START_MS);
  try {
    // Trips to the window, however slow the link is. The first may arrive along with that answer.
    await vscode.commands.executeCommand('noop');
    await vscode.commands.executeCommand('noop');
  } catch {
    // The window is closing, and sends no more.
  }
}
