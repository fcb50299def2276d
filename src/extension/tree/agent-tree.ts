import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { createTree } from '../create-tree';
import type { Panels } from '../panel/panels';
import type { LocatedAgent } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import type { Terminals } from '../team/terminals';
import { provideDecorations } from './decorations';
import { reorderByDragging } from './dragging';
import { agentNodeOf, allNodes, isSoleTalker, rootNodes, type TreeNode } from './nodes';
import { Rows } from './rows';
import { Selection } from './selection';

/** The agent list, and its selection, which follows the conversation in use. */
export class AgentTree implements vscode.Disposable {
  readonly #view: vscode.TreeView<TreeNode>;
  readonly #registrations: vscode.Disposable;
  readonly #selections = new Emitter<LocatedAgent>();
  readonly #selection: Selection;
  #shownScope: string | undefined;

  constructor(
    private readonly rooms: Rooms,
    private readonly panels: Panels,
    terminals: Terminals,
  ) {
    const rows = new Rows(rooms, terminals);
    this.#view = createTree('quipu.agents', {
      treeDataProvider: rows,
      dragAndDropController: reorderByDragging(rooms),
    });
    this.#selection = new Selection(this.#view, (id) => this.#find((node) => node.id === id));
    this.#registrations = vscode.Disposable.from(
      panels.onDidChange(() => this.#followShown()),
      this.#view.onDidChangeVisibility(() => this.#followShown()),
      this.#selection,
      provideDecorations(),
      this.#view,
      rows,
    );
  }

  /** The id of the agent whose row, or one of whose conversations, is selected. */
  get selectedAgent(): string | undefined {
    return agentNodeOf(this.#selection.row)?.agent.id;
  }

  onDidSelect(listener: (located: LocatedAgent) => void): Disposable {
    return this.#selections.on(listener);
  }

  /** Selects an agent's row. Only `focus` brings out a list that the user has put away. */
  async select({ room, agent }: LocatedAgent, { focus = false } = {}): Promise<void> {
    const row = this.#find(
      (node) => node.kind === 'agent' && node.room === room && node.agent.id === agent.id,
    );
    const revealed = this.#selection.set(row, { focus });
    this.#selections.emit({ room, agent });
    await revealed;
  }

  /** VS Code shows it on Quipu's icon in the activity bar. */
  setBadge(badge: vscode.ViewBadge | undefined): void {
    this.#view.badge = badge;
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #followShown(): void {
    const scope = this.panels.current?.scope;
    if (scope !== this.#shownScope) {
      this.#shownScope = scope;
      const row = this.#rowFor(scope);
      if (row && row.id !== this.#selection.row?.id) {
        void this.#selection.set(row);
      }
    }
    this.#selection.catchUp();
  }

  /** An agent's row stands for its present conversation, so that the agent can stay folded. */
  #rowFor(scope: string | undefined): TreeNode | undefined {
    const row = this.#find((node) => 'conversation' in node && node.conversation.scope === scope);
    if (row?.kind === 'memberConversation') {
      return row;
    }
    const agentRow = agentNodeOf(row);
    const selected = this.#selection.row?.id;
    if (!agentRow) {
      // Nor is the list of removed agents unfolded.
      return undefined;
    }
    if (row?.id === selected || agentRow.agent.current !== scope) {
      return row;
    }
    return agentRow.id !== selected && isSoleTalker(agentRow) ? row : agentRow;
  }

  #find(matches: (node: TreeNode) => boolean): TreeNode | undefined {
    return allNodes(rootNodes(this.rooms)).find(matches);
  }
}
