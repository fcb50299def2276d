import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import { describePlace } from '../../webview/shared/file-place';
import { inertText } from '../notification-text';
import { rule } from '../offers/rule';
import { pickText } from '../pick-text';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { VirtualFiles } from '../virtual-files';
import { resolve } from './actions';
import { Resolutions, SCHEME, tabsOf, type Resolution } from './resolution';

/** Makes the editor read and write UTF-8, whatever `files.encoding` says. */
const BYTE_ORDER_MARK = '\ufeff';

/** Shows each resolution as a file, which is applied when the owner saves it. */
export function registerResolutionFiles(rooms: Rooms, state: vscode.Memento): vscode.Disposable {
  const resolutions = new Resolutions(state);
  const files = new ResolutionFiles(rooms, resolutions);
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(SCHEME, files, { isCaseSensitive: true }),
    files,
    vscode.workspace.onWillSaveTextDocument((event) => files.beforeSave(event)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => files.afterSave(uri).catch(showError)),
    vscode.languages.registerCodeLensProvider(
      { scheme: SCHEME },
      { provideCodeLenses: ({ uri }) => saveButtonsOf(resolutions.get(uri.query)) },
    ),
  );
}

class ResolutionFiles extends VirtualFiles {
  /** By their conflicts' ids: the saves that the owner asked for, and those that have resolved. */
  readonly #deliberate = new Set<string>();
  readonly #applied = new Set<string>();

  constructor(
    private readonly rooms: Rooms,
    private readonly resolutions: Resolutions,
  ) {
    super();
  }

  /** Auto Save only keeps the text, or it would resolve a conflict with half a word. */
  beforeSave({ document: { uri }, reason }: vscode.TextDocumentWillSaveEvent): void {
    if (uri.scheme === SCHEME && reason === vscode.TextDocumentSaveReason.Manual) {
      this.#deliberate.add(uri.query);
    } else if (uri.scheme === SCHEME) {
      this.#deliberate.delete(uri.query);
    }
  }

  async afterSave({ scheme, query }: vscode.Uri): Promise<void> {
    const resolution = this.resolutions.get(query);
    if (scheme === SCHEME && resolution && this.#applied.delete(query)) {
      await vscode.window.tabGroups.close(tabsOf(resolution));
    }
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    if (uri.path.split('/').length <= 2) {
      return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    }
    const size = this.readFile(uri).length;
    return { type: vscode.FileType.File, ctime: 0, mtime: this.#at(uri).changedAt, size };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return Buffer.from(BYTE_ORDER_MARK + this.#at(uri).text);
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const text = new TextDecoder().decode(content);
    const resolution = { ...this.#at(uri), text, changedAt: Date.now() };
    if (this.#deliberate.delete(uri.query)) {
      await this.#apply(resolution).catch((error: unknown) => {
        throw new Error(inertText(`${messageOf(error)} Your text is still in the editor.`));
      });
    }
    await this.resolutions.keep(resolution);
  }

  protected refuse(): never {
    throw vscode.FileSystemError.NoPermissions('A resolution can only be edited and saved.');
  }

  async #apply({ room: id, path, conflict, isShared, text }: Resolution): Promise<void> {
    const room = this.rooms.get(id);
    if (!room) {
      throw new Error(`The folder of ${path} is no longer open in this window.`);
    }
    await (isShared ? rule : resolve)(room, { path, conflict, choice: { text } });
    this.#applied.add(conflict);
  }

  #at(uri: vscode.Uri): Resolution {
    const resolution = this.resolutions.get(uri.query);
    if (!resolution) {
      throw vscode.FileSystemError.FileNotFound(uri);
    }
    return resolution;
  }
}

function saveButtonsOf(resolution: Resolution | undefined): vscode.CodeLens[] {
  if (!resolution) {
    return [];
  }
  const title = `$(check) Save to resolve ${pickText(describePlace(resolution))} with this text`;
  const command = 'workbench.action.files.save';
  return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command })];
}
