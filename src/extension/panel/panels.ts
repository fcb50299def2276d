import type * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import type { FocusTarget } from '../../webview/protocol';
import { openConversation } from '../new-conversation';
import { latestConversation, type Address } from '../rooms/address';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import type { PanelServices } from './services';
import { SidePanel } from './side-panel';

/** All the places of a window that show conversations. */
export class Panels implements vscode.Disposable {
  readonly #side: SidePanel;

  constructor(rooms: Rooms, services: PanelServices) {
    this.#side = new SidePanel(rooms, services.extension.workspaceState, services);
  }

  /** The conversation that was last used, which is the one that commands act on. */
  get current(): Address | undefined {
    return this.#side.shown;
  }

  /** Whether some panel has the conversation on screen. */
  isInSight({ scope }: Address): boolean {
    return this.#side.isVisible && this.#side.shown?.scope === scope;
  }

  /** Fires when `current` or `isInSight` may have changed. */
  onDidChange(listener: () => void): Disposable {
    return this.#side.onDidChange(listener);
  }

  /** Reveals the tab that has the conversation, else shows it in the side panel. */
  show(address: Address, target?: FocusTarget): Promise<void> {
    return this.#side.show(address, target);
  }

  /** For what the side panel says in place of a conversation, such as why a room will not open. */
  revealSidePanel(): Promise<void> {
    return this.#side.reveal();
  }

  /** The conversation in use in that room, else its latest, else a new one. Shows nothing. */
  async conversationIn(room: FolderRoom): Promise<Address> {
    await room.open();
    const { current } = this;
    return current?.room === room.id
      ? current
      : (latestConversation(room) ?? openConversation(room));
  }

  dispose(): void {
    this.#side.dispose();
  }
}
