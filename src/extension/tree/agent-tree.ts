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

/** The agent list, and its selection, which follows the conversation in use. */
export class AgentTree implements vscode.Disposable {
  readonly #view: vscode.TreeView<TreeNode>;
  readonly #registrations: vscode.Disposable;
  readonly #selections = new Emitter<LocatedAgent>();
  /** Ahead of the view's own, which follows a moment later, and only while the view is on show. */
  #selection: TreeNode | undefined;
  #shownScope: string | undefined;
  #isRevealDue = false;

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
    this.#registrations = vscode.Disposable.from(
      panels.onDidChange(() => this.#followShown()),
      this.#view.onDidChangeVisibility(() => this.#followShown()),
      this.#view.onDidChangeSelection(({ selection: [node] }) => {
        this.#selection = node ?? this.#selection;
      }),
      provideDecorations(),
      this.#view,
      rows,
    );
  }

  /** The id of the agent whose row, or one of whose conversations, is selected. */
  get selectedAgent(): string | undefined {
    return agentNodeOf(this.#selection)?.agent.id;
  }

  onDidSelect(listener: (located: LocatedAgent) => void): Disposable {
    return this.#selections.on(listener);
  }

  /** Selects an agent's row. Only `focus` brings out a list that the user has put away. */
  async select({ room, agent }: LocatedAgent, { focus = false } = {}): Promise<void> {
    this.#selection = this.#find(
      (node) => node.kind === 'agent' && node.room === room && node.agent.id === agent.id,
    );
    this.#selections.emit({ room, agent });
    await this.#reveal({ focus });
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
      if (row && row.id !== this.#selection?.id) {
        this.#selection = row;
        this.#isRevealDue = true;
      }
    }
    if (this.#isRevealDue) {
      void this.#reveal({ focus: false });
    }
  }

  /** An agent's row stands for its present conversation, so that the agent can stay folded. */
  #rowFor(scope: string | undefined): TreeNode | undefined {
    const row = this.#find((node) => 'conversation' in node && node.conversation.scope === scope);
    if (row?.kind === 'memberConversation') {
      return row;
    }
    const agentRow = agentNodeOf(row);
    const selected = this.#selection?.id;
    if (!agentRow) {
      // Nor is the list of removed agents unfolded.
      return undefined;
    }
    if (row?.id === selected || agentRow.agent.current !== scope) {
      return row;
    }
    return agentRow.id !== selected && isSoleTalker(agentRow) ? row : agentRow;
  }

  async #reveal({ focus }: { focus: boolean }): Promise<void> {
    this.#isRevealDue = !focus && !this.#view.visible;
    const node = this.#isRevealDue ? undefined : this.#find(({ id }) => id === this.#selection?.id);
    if (node) {
      // A refresh can overtake the reveal. The next change then tries again.
      await this.#view.reveal(node, { focus }).then(undefined, () => (this.#isRevealDue = true));
    }
  }

  #find(matches: (node: TreeNode) => boolean): TreeNode | undefined {
    return allNodes(rootNodes(this.rooms)).find(matches);
  }
}
