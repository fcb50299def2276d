import * as vscode from 'vscode';
import { visibleText } from '../../webview/shared/visible-text';
import { createTree } from '../create-tree';
import type { LocatedAgent } from '../rooms/agents';
import type { Terminals } from '../team/terminals';
import { processSection, subagentSection } from './activity-rows';
import { Monitor } from './monitor';
import { flatten, itemOf, noteRow, type Row } from './row';
import { serverSection } from './server-rows';

export const VIEW_ID = 'quipu.inspect';

/** The Inspect view. Its elements are the ids of rows, which outlast each new look at the agent. */
export class InspectTree implements vscode.TreeDataProvider<string>, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<string[] | undefined>();
  readonly onDidChangeTreeData = this.#changes.event;
  readonly #view = createTree(VIEW_ID, { treeDataProvider: this });
  readonly #registrations = vscode.Disposable.from(
    this.#view.onDidChangeVisibility(() => this.#monitorIfVisible()),
    this.#view.onDidExpandElement(({ element }) => this.#onToggle(element, true)),
    this.#view.onDidCollapseElement(({ element }) => this.#onToggle(element, false)),
    this.#view,
    this.#changes,
  );
  /** The rows that the user has opened or closed. */
  readonly #isOpen = new Map<string, boolean>();
  #monitor: Monitor | undefined;
  #roots: Row[] = [];
  #rows = new Map<string, Row>();

  constructor(private readonly terminals: Terminals) {}

  get monitor(): Monitor | undefined {
    return this.#monitor;
  }

  rowOf(id: string): Row | undefined {
    return this.#rows.get(id);
  }

  show(located: LocatedAgent | undefined): void {
    const name = located && visibleText(located.agent.name);
    if (name !== this.#view.description) {
      this.#view.description = name;
    }
    if (setupOf(located) !== setupOf(this.#monitor?.located)) {
      this.#monitor?.pause();
      this.#monitor = located && new Monitor(located, this.terminals, () => this.#render());
      this.#roots.forEach(({ id }) => this.#isOpen.delete(id));
      this.#monitorIfVisible();
      this.#render();
    }
  }

  /** Reads the configuration again, and asks the servers that are open for their tools. */
  refresh(): void {
    this.#monitor?.forgetTools();
    this.#monitorIfVisible();
    this.#render();
  }

  getChildren(id?: string): string[] {
    const row = id === undefined ? undefined : this.#rows.get(id);
    const server = row?.subject?.kind === 'server' && this.#isOpen.get(row.id) && row.subject.name;
    if (server && !this.#monitor?.toolsOf(server)) {
      void this.#monitor?.listTools(server);
    }
    return idsOf(id === undefined ? this.#roots : row?.children);
  }

  getTreeItem(id: string): vscode.TreeItem {
    return itemOf(this.#rows.get(id) ?? { id, label: '' });
  }

  dispose(): void {
    this.#monitor?.pause();
    this.#registrations.dispose();
  }

  #monitorIfVisible(): void {
    if (this.#view.visible) {
      this.#monitor?.resume();
    } else {
      this.#monitor?.pause();
    }
  }

  #onToggle(id: string, isOpen: boolean): void {
    const subject = this.#rows.get(id)?.subject;
    this.#isOpen.set(id, isOpen);
    if (isOpen && subject?.kind === 'server') {
      void this.#monitor?.listTools(subject.name);
    }
    this.#render();
  }

  /** Tells of the rows that changed and no others, since each loses its hover. */
  #render(): void {
    const before = { roots: this.#roots, rows: this.#rows };
    this.#roots = this.#monitor ? this.#sections(this.#monitor) : [];
    this.#rows = new Map(flatten(this.#roots).map((row) => [row.id, row]));
    const changed = [...this.#rows.values()].filter((row) => {
      const earlier = before.rows.get(row.id);
      return earlier && looksOf(earlier) !== looksOf(row);
    });
    if (idsOf(before.roots).join() !== idsOf(this.#roots).join()) {
      this.#changes.fire(undefined);
    } else if (changed.length > 0) {
      this.#changes.fire(idsOf(changed));
    }
  }

  #sections(monitor: Monitor): Row[] {
    const { inspection, trouble, located } = monitor;
    const { id } = located.agent;
    if (!inspection) {
      return [trouble ? noteRow(id, trouble, 'warning') : noteRow(id, 'Looking…', 'loading~spin')];
    }
    const [subagents, processes] = [`${id}/subagents`, `${id}/processes`];
    return [
      subagentSection(subagents, inspection.subagents, this.#isOpen.get(subagents) ?? true),
      processSection(processes, inspection.processes, this.#isOpen.get(processes) ?? true),
      serverSection(`${id}/servers`, monitor, inspection.ownServer),
    ];
  }
}

/** What an agent's servers depend on, besides files. */
function setupOf(located: LocatedAgent | undefined): string | undefined {
  const { id, type, folder, options } = located?.agent ?? {};
  return located && JSON.stringify([located.room.id, id, type, folder, options]);
}

function looksOf(row: Row): string {
  return JSON.stringify({ ...row, subject: undefined, children: idsOf(row.children) });
}

function idsOf(rows: Row[] = []): string[] {
  return rows.map(({ id }) => id);
}
