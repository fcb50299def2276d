import * as vscode from 'vscode';
import { register } from '../register-command';
import { WhyHover } from './hover';
import type { WhyParts } from './show-why';

export function registerWhy(parts: WhyParts): vscode.Disposable {
  let hover: WhyHover | undefined;

  /** A new hover also forgets its answers, which the rules may no longer allow. */
  function followSettings(): void {
    hover?.dispose();
    const isOn = vscode.workspace.getConfiguration('quipu').get('whyHover') === true;
    hover = isOn ? new WhyHover(parts.rooms) : undefined;
  }

  followSettings();
  return vscode.Disposable.from(
    register('quipu.whyLine', async (clicked: unknown) =>
      (await import('./show-why')).showWhy(parts, clicked),
    ),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('quipu')) {
        followSettings();
      }
    }),
    { dispose: () => hover?.dispose() },
  );
}
