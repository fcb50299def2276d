import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import type { FocusTarget } from '../../webview/protocol';
import { objectOf } from '../checks';
import { isAddress, isSameAddress, type Address } from '../rooms/address';
import { conversationsIn, latestConversation, openConversation } from '../rooms/conversations';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { InheritedTabs } from './inherited-tabs';
import { afterPendingCommands } from './pending-commands';
import type { Place, PlaceListener } from './place';
import type { PanelServices } from './services';
import { SidePanel } from './side-panel';
import { Tab, TAB_TYPE } from './tab';

const COMPOSER: FocusTarget = { kind: 'composer' };

/** What the page of a tab has had the editor keep. */
const isTabState = objectOf<{ address: Address }>({ address: isAddress });

/** All the places of a window that show conversations: the side panel and the editor tabs. */
export class Panels implements vscode.Disposable {
  readonly side: SidePanel;
  readonly #changes = new Emitter<void>();
  readonly #shows = new Emitter<Address>();
  readonly #listener: PlaceListener = {
    onChange: () => this.#changes.emit(),
    onFocus: (place) => void this.#useIfFocusStays(place),
    onUse: (place) => this.#use(place),
  };
  readonly #serializer: vscode.Disposable;
  readonly #inherited: InheritedTabs;
  /** Where to go in an inherited tab, once the editor has handed it over. */
  #awaited: { address: Address; target: FocusTarget } | undefined;
  /** The one last used comes first. */
  #places: Place[];
  /** Counts each focus and use, of which the latest overtakes a focus that is still waiting. */
  #moves = 0;

  constructor(
    private readonly rooms: Rooms,
    private readonly services: PanelServices,
  ) {
    this.side = new SidePanel(rooms, services, this.#listener);
    this.#places = [this.side];
    this.#inherited = new InheritedTabs(services.extension.workspaceState, {
      tabs: () => this.#tabs,
      open: (address, viewColumn) =>
        this.#adopt(createPanel({ viewColumn, preserveFocus: true }), address),
    });
    this.#changes.on(() => this.#inherited.note());
    this.#serializer = vscode.window.registerWebviewPanelSerializer(TAB_TYPE, {
      deserializeWebviewPanel: (panel, state) => {
        this.#adopt(panel, isTabState(state) ? state.address : undefined);
        return Promise.resolve();
      },
    });
  }

  /** The conversation that was last used, which is the one that commands act on. */
  get current(): Address | undefined {
    return this.#places[0]?.shown;
  }

  /** The conversation of the active editor, if that is one of the tabs. */
  get inActiveTab(): Address | undefined {
    return this.#tabs.find((tab) => tab.isActive)?.shown;
  }

  /** Whether some panel has the conversation on screen, in a window that has the focus. */
  isInSight(address: Address): boolean {
    return (
      vscode.window.state.focused &&
      this.#places.some((place) => place.isVisible && isSameAddress(place.shown, address))
    );
  }

  /** Fires when what a panel shows, or which one was last used, may have changed. */
  onDidChange(listener: () => void): Disposable {
    return this.#changes.on(listener);
  }

  /** Fires when a conversation is turned to on purpose, even the current one. */
  onDidShow(listener: (address: Address) => void): Disposable {
    return this.#shows.on(listener);
  }

  /** Reveals the tab that has the conversation, unless the user is at it in the side panel. */
  async show(address: Address, target = COMPOSER): Promise<void> {
    this.#shows.emit(address);
    const place = this.#places.find(
      (each) => isSameAddress(each.shown, address) && (each !== this.side || each.isVisible),
    );
    if (place instanceof Tab) {
      this.#use(place);
      place.reveal();
      place.focus(target);
    } else if (place || !(await this.#showInherited(address, target))) {
      await this.side.show(address, target);
    }
  }

  /** A tab that has the conversation already is revealed, and moved only to go beside. */
  async showInTab(address: Address, where: 'active' | 'beside'): Promise<void> {
    const beside = where === 'beside' ? vscode.ViewColumn.Beside : undefined;
    const open = this.#tabs.find((tab) => isSameAddress(tab.address, address));
    if (!open && (await this.#showInherited(address, COMPOSER))) {
      return;
    }
    open?.reveal(beside);
    const viewColumn = beside ?? vscode.ViewColumn.Active;
    const tab = open ?? this.#adopt(createPanel({ viewColumn }), address);
    this.#use(tab);
    tab.focus(COMPOSER);
  }

  /** For what the side panel says in place of a conversation, such as why a room will not open. */
  revealSidePanel(): Promise<void> {
    return this.side.reveal();
  }

  /** The conversation in use in that room, else its latest, else a new one. Shows nothing. */
  async conversationIn(room: FolderRoom): Promise<Address> {
    await room.open();
    const open = conversationsIn([room]);
    const inUse = this.#places.find(({ shown }) =>
      open.some(({ address }) => isSameAddress(shown, address)),
    )?.shown;
    return inUse ?? latestConversation(room) ?? openConversation(room);
  }

  dispose(): void {
    this.#moves++;
    this.#serializer.dispose();
    this.#inherited.dispose();
    this.#tabs.forEach((tab) => tab.dispose());
    this.side.dispose();
  }

  get #tabs(): Tab[] {
    return this.#places.filter((place) => place instanceof Tab);
  }

  #adopt(panel: vscode.WebviewPanel, address: Address | undefined): Tab {
    const tab = new Tab(panel, address, this.rooms, this.services, this.#listener);
    this.#places = panel.active ? [tab, ...this.#places] : [...this.#places, tab];
    panel.onDidDispose(() => {
      tab.dispose();
      this.#places = this.#places.filter((place) => place !== tab);
      this.#changes.emit();
    });
    if (this.#awaited && isSameAddress(address, this.#awaited.address)) {
      tab.focus(this.#awaited.target);
      this.#awaited = undefined;
    }
    this.#changes.emit();
    return tab;
  }

  async #showInherited(address: Address, target: FocusTarget): Promise<boolean> {
    this.#awaited = { address, target };
    const isFound = await this.#inherited.bringForward(address);
    if (!isFound) {
      this.#awaited = undefined;
    }
    return isFound;
  }

  /** A palette that closes gives the focus to the active tab, which must not redirect its command. */
  async #useIfFocusStays(place: Place): Promise<void> {
    const own = ++this.#moves;
    await afterPendingCommands();
    if (own === this.#moves && this.#places.includes(place)) {
      this.#use(place);
    }
  }

  #use(place: Place): void {
    this.#moves++;
    this.#places = [place, ...this.#places.filter((each) => each !== place)];
    this.#changes.emit();
  }
}

function createPanel(where: {
  viewColumn: vscode.ViewColumn;
  preserveFocus?: boolean;
}): vscode.WebviewPanel {
  return vscode.window.createWebviewPanel(TAB_TYPE, 'Conversation', where, {
    // Coming back to a tab is then instant, and a half-filled form is still there.
    retainContextWhenHidden: true,
  });
}
