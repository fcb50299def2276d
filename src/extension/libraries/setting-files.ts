import * as vscode from 'vscode';
import { VirtualFiles } from '../virtual-files';
import { onDidChangeSetting } from './user-setting';

/** What an entry needs when it is first saved. One that has no id is known by its name. */
export interface EntryName {
  id?: string;
  name: string;
}

/** A setting whose entries each have a text. */
export interface SettingTexts {
  scheme: string;
  setting: string;
  /** What an entry is called, such as "prompt". */
  noun: string;
  /** The title of the command that adds and deletes entries. */
  manager: string;
  read(entry: EntryName): Promise<string | undefined>;
  write(entry: EntryName, text: string): Promise<void>;
}

/** Shows each text as a file, so that it is edited, saved and restored like any other. */
export function registerSettingFiles(texts: SettingTexts): vscode.Disposable {
  const files = new SettingFiles(texts);
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(texts.scheme, files, { isCaseSensitive: true }),
    files,
  );
}

/** An entry that does not exist opens empty, and joins the setting when it is first saved. */
export async function editText({ scheme }: SettingTexts, entry: EntryName): Promise<void> {
  const uri = vscode.Uri.from({
    scheme,
    // The path only names the tab.
    path: `/${entry.name.replace(/[/\\]/g, ' ')}.md`,
    query: new URLSearchParams({ ...entry }).toString(),
  });
  await vscode.window.showTextDocument(uri, { preview: false });
}

class SettingFiles extends VirtualFiles {
  readonly #listener: vscode.Disposable;
  #changedAt = Date.now();

  constructor(private readonly texts: SettingTexts) {
    super();
    this.#listener = onDidChangeSetting(texts.setting, () => this.#announce());
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    if (uri.path === '/') {
      return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    }
    const size = (await this.readFile(uri)).length;
    return { type: vscode.FileType.File, ctime: 0, mtime: this.#changedAt, size };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from((await this.texts.read(entryAt(uri))) ?? '');
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const text = new TextDecoder().decode(content).replaceAll('\r\n', '\n');
    if (text.trim() === '') {
      throw new Error(`A ${this.texts.noun} needs some text.`);
    }
    await this.texts.write(entryAt(uri), text);
  }

  override dispose(): void {
    this.#listener.dispose();
    super.dispose();
  }

  protected refuse(): never {
    throw vscode.FileSystemError.NoPermissions(`Use “Quipu: ${this.texts.manager}” for that.`);
  }

  #announce(): void {
    this.#changedAt = Date.now();
    const open = vscode.workspace.textDocuments.filter(
      ({ uri }) => uri.scheme === this.texts.scheme,
    );
    this.changes.fire(open.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
  }
}

function entryAt(uri: vscode.Uri): EntryName {
  const { id, name } = Object.fromEntries(new URLSearchParams(uri.query));
  if (!name) {
    throw vscode.FileSystemError.FileNotFound(uri);
  }
  return { id, name };
}
