import * as vscode from 'vscode';
import type { FocusTarget } from '../../webview/protocol';
import type { Address } from '../rooms/address';
import { titleOf } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import type { Place, PlaceListener } from './place';
import { Presenter } from './presenter';
import type { PanelServices } from './services';
import { addressOf, subjectAt, type Subject } from './subject';

export const TAB_TYPE = 'quipu.tab';

const WAITING_SIGN = '●';
const TITLE_LENGTH = 32;

/** An editor tab, which is about one conversation for as long as it is open. */
export class Tab implements Place, vscode.Disposable {
  readonly #presenter: Presenter;
  readonly #listeners: vscode.Disposable;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    /** Absent if the editor restored the tab without it. */
    readonly address: Address | undefined,
    private readonly rooms: Rooms,
    services: PanelServices,
    listener: PlaceListener,
  ) {
    panel.iconPath = vscode.Uri.joinPath(services.extension.extensionUri, 'media', 'icon.png');
    this.#presenter = new Presenter(panel.webview, services, address);
    this.#listeners = vscode.Disposable.from(
      rooms.onDidChange(() => {
        this.#refresh();
        listener.onChange();
      }),
      this.#presenter.onDidFocus(() => listener.onFocus(this)),
      this.#presenter.onDidUse(() => listener.onUse(this)),
      panel.onDidChangeViewState(() => (panel.active ? listener.onUse(this) : listener.onChange())),
    );
    this.#refresh();
  }

  get shown(): Address | undefined {
    return addressOf(this.#subject);
  }

  get isVisible(): boolean {
    return this.panel.visible;
  }

  get title(): string {
    return this.panel.title;
  }

  get column(): vscode.ViewColumn | undefined {
    return this.panel.viewColumn;
  }

  /** Whether it is in front in the active group of editors. */
  get isActive(): boolean {
    return this.panel.active;
  }

  /** Without `column`, it stays in its group. */
  reveal(column = this.panel.viewColumn): void {
    this.panel.reveal(column);
  }

  focus(target: FocusTarget): void {
    this.#presenter.focus(target);
  }

  /** Leaves the tab itself open, for the editor to restore. */
  dispose(): void {
    this.#listeners.dispose();
    this.#presenter.dispose();
  }

  get #subject(): Subject {
    return subjectAt(this.rooms, this.address);
  }

  #refresh(): void {
    const subject = this.#subject;
    this.#presenter.present(subject);
    if (subject.screen.kind === 'conversation') {
      const { conversation, host } = subject.screen;
      const title = shortened(titleOf(conversation));
      const needsYou = conversation.activity === 'waiting' && !host;
      this.panel.title = needsYou ? `${WAITING_SIGN} ${title}` : title;
    } else {
      this.panel.title = this.panel.title.replace(`${WAITING_SIGN} `, '');
    }
  }
}

/** VS Code makes a tab as wide as its title. */
function shortened(title: string): string {
  const letters = [...new Intl.Segmenter().segment(title)].map(({ segment }) => segment);
  return letters.length > TITLE_LENGTH
    ? `${letters.slice(0, TITLE_LENGTH).join('').trimEnd()}…`
    : title;
}
