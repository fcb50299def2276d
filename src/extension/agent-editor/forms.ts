import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { AgentDetails } from '../../ledger/agent';
import type { FormState, Purpose } from '../../webview/protocol/agent-editor';
import type { FolderRoom } from '../rooms/folder-room';
import { draftOf } from './draft';
import { absoluteFolder } from './folders';
import type { FormTab } from './form-tab';
import type { FormServices } from './services';

const FORM_TYPE = 'quipu.agentEditor';

/** The agent editors of this window. */
export class AgentForms implements vscode.Disposable {
  readonly #tabs = new Set<FormTab>();
  readonly #serializer = vscode.window.registerWebviewPanelSerializer(FORM_TYPE, {
    deserializeWebviewPanel: (panel, saved) => this.#restore(panel, saved),
  });

  constructor(private readonly services: FormServices) {}

  /** Opens a form that is filled with `details`. What is being edited already comes to the front. */
  async open(
    room: FolderRoom,
    purpose: Purpose,
    details: AgentDetails,
    { hasWorktree = false } = {},
  ): Promise<void> {
    const { FormTab } = await loadFormTab();
    const twin = [...this.#tabs].find(
      ({ state }) => state.room === room.id && isDeepStrictEqual(state.purpose, purpose),
    );
    if (twin && (purpose.kind === 'edit' || purpose.kind === 'bench')) {
      twin.reveal();
      return;
    }
    const draft = { ...draftOf(details, absoluteFolder(room, details.folder)), hasWorktree };
    const state: FormState = { room: room.id, purpose, draft };
    const panel = vscode.window.createWebviewPanel(FORM_TYPE, 'Agent', vscode.ViewColumn.Active, {
      retainContextWhenHidden: true,
    });
    this.#keep(panel, new FormTab(panel, state, this.services));
  }

  dispose(): void {
    this.#serializer.dispose();
    this.#tabs.forEach((tab) => tab.dispose());
  }

  async #restore(panel: vscode.WebviewPanel, saved: unknown): Promise<void> {
    const { FormTab } = await loadFormTab();
    const { formStateSchema } = await import('../../webview/protocol/agent-editor');
    const state = formStateSchema.safeParse(saved).data;
    if (state) {
      this.#keep(panel, new FormTab(panel, state, this.services));
    } else {
      panel.dispose();
    }
  }

  #keep(panel: vscode.WebviewPanel, tab: FormTab): void {
    this.#tabs.add(tab);
    panel.onDidDispose(() => {
      this.#tabs.delete(tab);
      tab.dispose();
    });
  }
}

/** On first use, so that a window which opens no form does not pay for the room's checks. */
function loadFormTab(): Promise<typeof import('./form-tab')> {
  return import('./form-tab');
}
