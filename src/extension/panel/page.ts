import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { showError } from '../show-error';

export interface Page {
  /** Its name in scripts/build.ts. */
  readonly bundle: string;
  /** What a screen reader calls the document. Quipu's own words: it is not escaped. */
  readonly title: string;
}

/**
 * Loads a page, which may use Quipu's own bundle and nothing else. Its script and style
 * are inline: a file would come through the workbench, which is at its busiest when a window opens.
 */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, page: Page): void {
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  const read = (file: string): string =>
    readFileSync(vscode.Uri.joinPath(dist, file).fsPath, 'utf8');
  const address = webview.asWebviewUri(dist).toString();
  const style = read(`${page.bundle}.css`).replaceAll('url("./', () => `url("${address}/`);
  // esbuild has escaped `</script`. After `<!--`, HTML could miss the true end of the script.
  const script = read(`${page.bundle}.js`).replaceAll('<!--', String.raw`\x3C!--`);
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    // The page fetches the highlighter's script, and starts it as a worker.
    `connect-src ${webview.cspSource}`,
    'worker-src blob:',
  ].join('; ');

  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en" data-dist="${address}/">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${page.title}</title>
    <style nonce="${nonce}">${style}</style>
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}">${script}</script>
  </body>
</html>`;
}

/** Hands on each message of a page that the schema takes, and shows what goes wrong. */
export function onPageMessage<Message>(
  webview: vscode.Webview,
  schema: { parse: (raw: unknown) => Message },
  take: (message: Message) => Promise<unknown>,
): vscode.Disposable {
  return webview.onDidReceiveMessage(async (raw: unknown) => {
    try {
      await take(schema.parse(raw));
    } catch (error) {
      await showError(error);
    }
  });
}
