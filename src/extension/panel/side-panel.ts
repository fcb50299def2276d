import * as vscode from 'vscode';
import type { FocusTarget } from '../../webview/protocol';
import { dotted } from '../dotted';
import type { Address } from '../rooms/address';
import { locate, nameAgent } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import type { Place, PlaceListener } from './place';
import { Presenter } from './presenter';
import type { PanelServices } from './services';
import { addressOf, subjectFor, type Subject } from './subject';

const VIEW_ID = 'quipu.conversation';
const CHOSEN_KEY = 'shownConversation';

/** The conversation view of the side bar, and the choice of what it shows. */
export class SidePanel implements Place, vscode.WebviewViewProvider, vscode.Disposable {
  readonly #registrations: vscode.Disposable;
  #chosen: Address | undefined;
  #open: { view: vscode.WebviewView; presenter: Presenter } | undefined;
  #pendingFocus: FocusTarget | undefined;

  constructor(
    private readonly rooms: Rooms,
    private readonly services: PanelServices,
    private readonly listener: PlaceListener,
  ) {
    this.#chosen = services.extension.workspaceState.get<Address>(CHOSEN_KEY);
    this.#registrations = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(VIEW_ID, this, {
        // The reader keeps their place across a visit to the Explorer.
        webviewOptions: { retainContextWhenHidden: true },
      }),
      rooms.onDidChange(() => this.#refresh()),
    );
  }

  get shown(): Address | undefined {
    return addressOf(this.#subject);
  }

  get isVisible(): boolean {
    return this.#open?.view.visible ?? false;
  }

  async show(address: Address, target: FocusTarget): Promise<void> {
    this.#chosen = address;
    this.#refresh();
    this.listener.onUse(this);
    await Promise.all([
      this.services.extension.workspaceState.update(CHOSEN_KEY, address),
      this.reveal(),
    ]);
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
    const presenter = new Presenter(view.webview, this.services);
    presenter.onDidFocus(() => this.listener.onUse(this));
    this.#open = { view, presenter };
    view.onDidChangeVisibility(() => this.listener.onChange());
    view.onDidDispose(() => {
      presenter.dispose();
      if (this.#open?.view === view) {
        this.#open = undefined;
        this.listener.onChange();
      }
    });
    this.#refresh();
    if (this.#pendingFocus) {
      presenter.focus(this.#pendingFocus);
      this.#pendingFocus = undefined;
    }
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
      const description = this.#describe(subject);
      if (description !== this.#open.view.description) {
        this.#open.view.description = description;
      }
    }
    this.listener.onChange();
  }

  #describe(subject: Subject): string | undefined {
    const { screen } = subject;
    if (screen.kind === 'conversation' && screen.host) {
      const agent = `${screen.host.name}’s ${screen.agentName}`;
      return dotted(agent, screen.conversation.title);
    }
    const located = locate(this.rooms, addressOf(subject));
    // The title of a run begins with its knot.
    if (located?.room.view?.knots.includes(located.agent)) {
      return located.conversation.title;
    }
    return located && dotted(nameAgent(this.rooms, located), located.conversation.title);
  }
}
