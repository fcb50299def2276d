import * as vscode from 'vscode';
import { isString, listOf, objectOf } from '../checks';
import { isAddress, isSameAddress, type Address } from '../rooms/address';
import { showError } from '../show-error';
import { bringToFront, webviewTabs } from './editor-tabs';
import { TAB_TYPE, type Tab } from './tab';

interface Note {
  title: string;
  address: Address;
}

const areNotes = listOf(objectOf<Note>({ title: isString, address: isAddress }));

const NOTES_KEY = 'tabs';
/** How long the editor gets to hand over a tab that is in front. It takes one round trip. */
const HANDOVER_MS = 4000;

export interface TabOwner {
  tabs(): Tab[];
  open(address: Address, column: vscode.ViewColumn): void;
}

/**
 * The tabs that an earlier extension host opened, of which the editor tells only the titles.
 * After a reload, it hands each one over when that first comes to the front. After a restart of
 * the host alone it never does, and the page stays on screen with nobody to answer it.
 */
export class InheritedTabs implements vscode.Disposable {
  readonly #listener = vscode.window.tabGroups.onDidChangeTabs(() => this.#checkLater());
  #notes: Note[];
  #saved: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly memento: vscode.Memento,
    private readonly owner: TabOwner,
  ) {
    const saved = memento.get(NOTES_KEY);
    this.#notes = areNotes(saved) ? saved : [];
    this.#saved = JSON.stringify(this.#notes);
    this.#checkLater();
  }

  /** Notes the tabs of this host for the next one, with the inherited ones not yet handed over. */
  note(): void {
    const own = this.owner
      .tabs()
      .flatMap(({ title, address }) => (address ? { title, address } : []));
    this.#notes = this.#notes.filter(
      ({ address }) => !own.some((each) => isSameAddress(each.address, address)),
    );
    const notes = [...own, ...this.#notes];
    if (JSON.stringify(notes) !== this.#saved) {
      this.#saved = JSON.stringify(notes);
      void this.memento.update(NOTES_KEY, notes);
    }
  }

  /** Brings the inherited tab of a conversation to the front. False if it has none. */
  async bringForward(address: Address): Promise<boolean> {
    const note = this.#notes.find((each) => isSameAddress(each.address, address));
    const [tab, namesake] = webviewTabs(TAB_TYPE).filter(({ label }) => label === note?.title);
    return tab !== undefined && !namesake && (await bringToFront(tab));
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#listener.dispose();
  }

  #checkLater(): void {
    clearTimeout(this.#timer);
    if (this.#notes.length > 0) {
      this.#timer = setTimeout(() => void this.#replaceDead().catch(showError), HANDOVER_MS);
    }
  }

  async #replaceDead(): Promise<void> {
    const open = webviewTabs(TAB_TYPE);
    this.#notes = this.#notes.filter(({ title }) => open.some(({ label }) => label === title));
    this.note();
    const ownInFront = this.owner.tabs().filter((tab) => tab.isVisible);
    const dead = open.filter(
      ({ isActive, group }) =>
        isActive && !ownInFront.some((tab) => tab.column === group.viewColumn),
    );
    const replaced: vscode.Tab[] = [];
    for (const tab of dead) {
      const note = this.#notes.find(({ title }) => title === tab.label);
      if (note) {
        // The new one comes first, or a group with no other tab would close.
        this.owner.open(note.address, tab.group.viewColumn);
        replaced.push(tab);
      }
    }
    if (replaced.length > 0) {
      await vscode.window.tabGroups.close(replaced, true);
    }
  }
}
