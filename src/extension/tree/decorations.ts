import * as vscode from 'vscode';

// A row's text can be dimmed, and given a badge, only through the decoration of a resource. The
// address says all there is to the decoration, so it never has to be announced as changed.

const SCHEME = 'quipu-row';
/** A badge has at most two characters. */
const LARGEST_BADGE = 99;

export function decorationUri({ isDimmed, held }: { isDimmed: boolean; held: number }): vscode.Uri {
  const path = `/${isDimmed ? 'dimmed' : 'plain'}/${Math.min(held, LARGEST_BADGE)}`;
  return vscode.Uri.from({ scheme: SCHEME, path });
}

export function provideDecorations(): vscode.Disposable {
  return vscode.window.registerFileDecorationProvider({ provideFileDecoration: decorationOf });
}

function decorationOf({ scheme, path }: vscode.Uri): vscode.FileDecoration | undefined {
  if (scheme !== SCHEME) {
    return undefined;
  }
  const [, shade, held] = path.split('/');
  if (held !== '0') {
    return new vscode.FileDecoration(
      held,
      undefined,
      new vscode.ThemeColor('list.warningForeground'),
    );
  }
  return shade === 'dimmed'
    ? new vscode.FileDecoration(undefined, undefined, new vscode.ThemeColor('quipu.stopped'))
    : undefined;
}
