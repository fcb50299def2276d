import type * as vscode from 'vscode';
import { sha256 } from '../../ledger/hash';
import { isBoolean, isString, objectOf } from '../checks';
import { readBytes } from './disk';

/** What a document last had in common with its file. */
export interface Base {
  /** A text of the editor, or bytes of the file. Undefined if there is no telling. */
  content: string | Buffer | undefined;
  /** Versions of the file that a merge has put in the document, and that VS Code knows nothing of. */
  covers: Buffer[];
}

/** What outlives the window, as the unsaved text does. `hash` is that of the file. */
interface Memory {
  hash: string;
  isMerged: boolean;
}

const isMemory = objectOf<Memory>({ hash: isString, isMerged: isBoolean });

/** Follows the base of one document. Each change of it is a new object. */
export class BaseKeeper {
  #base: Base;
  #isDirty: boolean;
  /**
   * The base before the latest change of a clean document. The first keystroke looks like a reload,
   * until a second event says that it has made the document dirty.
   */
  #previous: Base | undefined;
  readonly #key: string;

  constructor(
    private readonly document: vscode.TextDocument,
    private readonly state: vscode.Memento,
  ) {
    this.#key = `typing:${document.uri.toString()}`;
    this.#isDirty = document.isDirty;
    this.#base = document.isDirty ? this.#recall() : { content: document.getText(), covers: [] };
  }

  get base(): Base {
    return this.#base;
  }

  follow({ contentChanges }: vscode.TextDocumentChangeEvent): 'dirtied' | undefined {
    const wasDirty = this.#isDirty;
    const hasChanged = contentChanges.length > 0;
    this.#isDirty = this.document.isDirty;
    if (!this.#isDirty) {
      this.#previous = hasChanged ? this.#base : undefined;
      this.#base = { content: this.document.getText(), covers: [] };
      this.#forget();
      return undefined;
    }
    if (wasDirty) {
      return undefined;
    }
    if (!hasChanged) {
      // Without a change before it, the text came from a backup.
      this.#base = this.#previous ?? this.#recall();
    }
    this.#previous = undefined;
    return 'dirtied';
  }

  /** The document may be ahead already, by a keystroke during the write. */
  noteSave(): void {
    const content = readBytes(this.document.fileName) ?? this.#base.content;
    this.#base = { content, covers: [] };
  }

  /** For the time after a merge. */
  move(base: Base): void {
    this.#base = base;
  }

  /** Notes that the base stands for these bytes on disk, in case the window closes. */
  remember(bytes: Buffer): void {
    const memory = { hash: sha256(bytes), isMerged: this.#base.covers.length > 0 };
    void this.state.update(this.#key, memory);
  }

  #recall(): Base {
    const bytes = readBytes(this.document.fileName);
    const saved = this.state.get(this.#key);
    const memory = isMemory(saved) ? saved : undefined;
    if (!bytes || (memory && memory.hash !== sha256(bytes))) {
      // Against the file as it is now, the typing would seem to take back what it has missed.
      return { content: undefined, covers: [] };
    }
    return { content: bytes, covers: memory?.isMerged ? [bytes] : [] };
  }

  #forget(): void {
    if (this.state.get(this.#key) !== undefined) {
      void this.state.update(this.#key, undefined);
    }
  }
}
