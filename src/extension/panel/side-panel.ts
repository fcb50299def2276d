import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import type { FocusTarget } from '../../webview/protocol';
import type { Address } from '../rooms/address';
import type { Rooms } from '../rooms/rooms';
import { Presenter } from './presenter';
import type { PanelServices } from './services';
import { addressOf, subjectFor, type Subject } from './subject';

const VIEW_ID = 'quipu.conversation';
const CHOSEN_KEY = 'shownConversation';

/** The conversation view of the side bar, and the choice of what it shows. */
export class SidePanel implements vscode.WebviewViewProvider, vscode.Disposable {
  readonly #changes = new Emitter<void>();
  readonly #registrations: vscode.Disposable;
  #chosen: Address | undefined;
  #open: { view: vscode.WebviewView; presenter: Presenter } | undefined;
  #pendingFocus: FocusTarget | undefined;

  constructor(
    private readonly rooms: Rooms,
    private readonly memento: vscode.Memento,
    private readonly services: PanelServices,
  ) {
    this.#chosen = memento.get<Address>(CHOSEN_KEY);
    this.#registrations = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(VIEW_ID, this, {
        // The reader keeps their place across a visit to the Explorer.
        webviewOptions: { retainContextWhenHidden: true },
      }),
      rooms.onDidChange(() => this.#refresh()),
    );
  }

  /** The conversation that the panel has, whether or not the panel is visible. */
  get shown(): Address | undefined {
    return addressOf(this.#subject);
  }

  get isVisible(): boolean {
    return this.#open?.view.visible ?? false;
  }

  /** Fires when `shown` or `isVisible` may have changed. */
  onDidChange(listener: () => void): Disposable {
    return this.#changes.on(listener);
  }

  async show(address: Address, target: FocusTarget = { kind: 'composer' }): Promise<void> {
    this.#chosen = address;
    this.#refresh();
    await this.memento.update(CHOSEN_KEY, address);
    await this.reveal();
    if (this.#open) {
      this.#open.presenter.focus(target);
    } else {
      this.#pendingFocus = target;
    }
  }

  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const presenter = new Presenter(view.webview, this.#subject, this.services);
    this.#open = { view, presenter };
    view.onDidChangeVisibility(() => this.#changes.emit());
    view.onDidDispose(() => {
      presenter.dispose();
      if (this.#open?.view === view) {
        this.#open = undefined;
        this.#changes.emit();
      }
    });
    if (this.#pendingFocus) {
      presenter.focus(this.#pendingFocus);
      this.#pendingFocus = undefined;
    }
    this.#refresh();
  }

  dispose(): void {
    this.#registrations.dispose();
    this.#open?.presenter.dispose();
  }

  get #subject(): Subject {
    return subjectFor(this.rooms, this.#chosen);
  }

  #refresh(): void {
    if (this.#open) {
      const subject = this.#subject;
      this.#open.presenter.present(subject);
      this.#open.view.description = this.#describe(subject);
    }
    this.#changes.emit();
  }

  #describe({ screen, room }: Subject): string | undefined {
    if (screen.kind !== 'conversation' || !room) {
      return undefined;
    }
    const isMultiRoot = this.rooms.all.length > 1;
    return isMultiRoot ? `${screen.agentName} in ${room.folder.name}` : screen.agentName;
  }
}
