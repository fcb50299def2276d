import * as vscode from 'vscode';
import { sha256 } from '../../ledger/hash';

const SCHEME = 'quipu-text';

/** The texts that were opened, by their hashes, so that one text has one tab. Lost in a reload. */
const texts = new Map<string, string>();
let provider: vscode.Disposable | undefined;

/** A document that has this text and cannot be edited. Its name tells the editor its language. */
export function readOnlyDocument(
  name: string,
  text: string,
  extension: vscode.ExtensionContext,
): vscode.Uri {
  if (!provider) {
    provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => texts.get(query),
    });
    extension.subscriptions.push(provider);
  }
  const hash = sha256(Buffer.from(text));
  texts.set(hash, text);
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: hash });
}
