import path from 'node:path';
import * as vscode from 'vscode';
import { visibleText } from '../../webview/shared/visible-text';
import { isString, objectOf } from '../checks';
import type { Choice } from '../conflicts/choices';
import { pickText } from '../pick-text';
import { columnForReading } from '../reading/column';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { cardOf, type CardLine } from './card-text';
import type { Contest, Shelves } from './shelves';

const SCHEME = 'quipu-card';
export const CHOOSE_COMMAND = 'quipu.offers.choose';

const isQuery = objectOf<{ room: string; path: string }>({ room: isString, path: isString });

/** The buttons over a draft with that letter, or without one over the conflict itself. */
type ButtonsOf = (contest: Contest, letter?: string) => (Choice | string)[];

/** Shows the verdict on a file as a read-only document, which follows rulings made anywhere. */
export class Cards implements vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<vscode.Uri>();
  readonly #buttonChanges = new vscode.EventEmitter<void>();
  /** By address, what was last served. */
  readonly #served = new Map<string, { room: FolderRoom; path: string; lines: CardLine[] }>();
  readonly #registrations: vscode.Disposable;

  constructor(
    private readonly rooms: Rooms,
    shelves: Shelves,
    private readonly buttonsOf: ButtonsOf,
  ) {
    this.#registrations = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.#changes.event,
        provideTextDocumentContent: (uri) => this.#read(uri),
      }),
      vscode.languages.registerCodeLensProvider(
        { scheme: SCHEME },
        {
          onDidChangeCodeLenses: this.#buttonChanges.event,
          provideCodeLenses: (document) => this.#lensesOf(document),
        },
      ),
      shelves.onDidChange(() => {
        const open = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME);
        open.forEach(({ uri }) => this.#changes.fire(uri));
      }),
      this.#changes,
      this.#buttonChanges,
    );
  }

  /** Scrolls to the conflict with that id, if it is still open. */
  async show(room: FolderRoom, file: string, id?: string): Promise<void> {
    const uri = cardAt(room, file);
    const document = await vscode.workspace.openTextDocument(uri);
    const lines = this.#served.get(uri.toString())?.lines ?? [];
    const line = Math.max(
      0,
      lines.findIndex(({ conflict }) => conflict && conflict.id === id),
    );
    const selection = new vscode.Range(line, 0, line, 0);
    await vscode.window.showTextDocument(document, { viewColumn: columnForReading(), selection });
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  async #read(uri: vscode.Uri): Promise<string> {
    const query: unknown = JSON.parse(uri.query);
    if (!isQuery(query)) {
      throw new Error('This is not the address of a conflict between members.');
    }
    const { room: id, path: file } = query;
    const room = this.rooms.get(id);
    if (!room?.view?.offers) {
      this.#served.delete(uri.toString());
      return 'This card belongs to a shared room that is not open.';
    }
    const { verdicts } = await (await room.open()).run({ type: 'readVerdicts', paths: [file] });
    const lines = cardOf(verdicts[0] ?? { path: file, conflicts: [], overrides: [] });
    this.#served.set(uri.toString(), { room, path: file, lines });
    this.#buttonChanges.fire();
    return textOf(lines);
  }

  #lensesOf(document: vscode.TextDocument): vscode.CodeLens[] {
    const card = this.#served.get(document.uri.toString());
    // A button must not stand over another draft than its own, while the text is on its way.
    if (!card || document.getText().replaceAll('\r\n', '\n') !== textOf(card.lines)) {
      return [];
    }
    return card.lines.flatMap(({ conflict, letter }, line) => {
      const buttons =
        conflict && this.buttonsOf({ room: card.room, path: card.path, conflict }, letter);
      const range = new vscode.Range(line, 0, line, 0);
      return buttons?.map((button) => new vscode.CodeLens(range, commandOf(button))) ?? [];
    });
  }
}

export function cardAt(room: FolderRoom, file: string): vscode.Uri {
  const name = `${visibleText(path.posix.basename(file))} (members’ drafts)`;
  const query = JSON.stringify({ room: room.id, path: file });
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
}

function textOf(lines: CardLine[]): string {
  return lines.map(({ text }) => text).join('\n');
}

/** A string only says something. */
function commandOf(button: Choice | string): vscode.Command {
  return typeof button === 'string'
    ? { title: pickText(button), command: '' }
    : { title: button.label, command: CHOOSE_COMMAND, arguments: [button] };
}
