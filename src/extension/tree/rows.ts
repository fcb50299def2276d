import * as vscode from 'vscode';
import { mirrorTraitsOf } from '../discord/mirroring';
import type { Rooms } from '../rooms/rooms';
import { agentCommandsFor, roomCommandsFor } from '../team/applies';
import type { Terminals } from '../team/terminals';
import { itemFor } from './items';
import type { MemberNode } from './member-nodes';
import { childNodes, rootNodes, type AgentNode, type TreeNode } from './nodes';

/** A row that is redrawn by itself, with all below it. */
type Branch = AgentNode | MemberNode;

const AGE_REFRESH_MS = 60_000;
/** A redraw takes the thread that the panel shares, just when a reply's first words are due. */
const REDRAW_DELAY_MS = 150;

/** The rows of the agent list. A room changes with each call of a turn, and few rows with it. */
export class Rows implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<TreeNode[] | undefined>();
  readonly onDidChangeTreeData = this.#changes.event;
  readonly #registrations: vscode.Disposable;
  readonly #ageTimer = setInterval(() => this.#changes.fire(undefined), AGE_REFRESH_MS);
  /** VS Code redraws a single row only when it is given the very object that it knows. */
  #agents = new Map<string, { node: Branch; source: string }>();
  /** What all the other rows were last made from, and the order of the agents. */
  #outline: string | undefined;
  readonly #stale = new Set<Branch>();
  #redrawTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly rooms: Rooms,
    private readonly terminals: Terminals,
  ) {
    this.#registrations = vscode.Disposable.from(
      rooms.onDidChange(() => this.#refresh()),
      terminals.onDidChange(() => this.#refresh()),
      this.#changes,
    );
  }

  getChildren(parent?: TreeNode): TreeNode[] {
    const nodes = parent ? childNodes(parent) : rootNodes(this.rooms);
    return nodes.map((node) => this.#agents.get(node.id)?.node ?? node);
  }

  getParent(node: TreeNode): TreeNode | undefined {
    return node.parent;
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    return itemFor(node, this.terminals);
  }

  dispose(): void {
    clearInterval(this.#ageTimer);
    clearTimeout(this.#redrawTimer);
    this.#registrations.dispose();
  }

  #refresh(): void {
    const nodes = rootNodes(this.rooms).flatMap((node) =>
      node.kind === 'folder' ? [node, ...childNodes(node)] : node,
    );
    const agents = nodes.filter((node) => node.kind === 'agent' || node.kind === 'member');
    const hasNewRows = agents.some(
      (each) => childRowsOf(each) !== childRowsOf(this.#agents.get(each.id)?.node),
    );
    this.#updateAgents(agents).forEach((node) => this.#stale.add(node));
    const outline = JSON.stringify(nodes.map((node) => [node.id, this.#outlineOf(node)]));
    if (outline !== this.#outline) {
      this.#outline = outline;
      this.#stale.clear();
      this.#changes.fire(undefined);
    } else if (hasNewRows) {
      // A row cannot be selected before it is drawn.
      this.#redraw();
    } else if (this.#stale.size > 0) {
      this.#redrawTimer ??= setTimeout(() => this.#redraw(), REDRAW_DELAY_MS);
    }
  }

  #redraw(): void {
    clearTimeout(this.#redrawTimer);
    this.#redrawTimer = undefined;
    const stale = [...this.#stale];
    this.#stale.clear();
    if (stale.length > 0) {
      this.#changes.fire(stale);
    }
  }

  /** Answers with those that have changed. */
  #updateAgents(latest: Branch[]): Branch[] {
    const before = this.#agents;
    const changed: Branch[] = [];
    this.#agents = new Map();
    for (const each of latest) {
      const known = before.get(each.id);
      const node = known ? Object.assign(known.node, each) : each;
      const source = this.#sourceOf(node);
      this.#agents.set(node.id, { node, source });
      if (source !== known?.source) {
        changed.push(node);
      }
    }
    return changed;
  }

  #sourceOf(node: Branch): string {
    if (node.kind === 'member') {
      return JSON.stringify([node.peer, node.isFormer]);
    }
    const { room, agent } = node;
    const { agents = [], approvals = [] } = room.view ?? {};
    const scopes = new Set(agent.conversations.map(({ scope }) => scope));
    return JSON.stringify([
      agent,
      approvals.map(({ scope }) => scope).filter((scope) => scopes.has(scope)),
      agents.find(({ id }) => id === agent.companionOf)?.name,
      this.terminals.presenceOf(node),
      this.terminals.statusOf(node),
      agentCommandsFor(node, this.terminals),
      room.view?.discord && agent.conversations.map((each) => mirrorTraitsOf(room.view, each)),
    ]);
  }

  #outlineOf(node: TreeNode): unknown {
    switch (node.kind) {
      case 'folder':
        return roomCommandsFor(node.room, this.terminals);
      case 'unavailable':
        return node.cause;
      case 'removed':
        return node.agents;
      default:
        return undefined;
    }
  }
}

/** A member's new rows can wait, since nothing here is about to select one. */
function childRowsOf(node: Branch | undefined): string {
  const conversations = node?.kind === 'agent' ? node.agent.conversations : undefined;
  return JSON.stringify(conversations?.map(({ scope, isArchived }) => [scope, isArchived]));
}
