import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { SHELL_TYPE } from '../../ledger/shell-type';
import type { Presence } from '../../room/views';
import { createTerminal } from '../environment';
import { addressOfAgent, type AgentAddress, type LocatedAgent } from '../rooms/agents';
import { showError } from '../show-error';
import { findAgain, readNotes, writeNotes, type ShellNote } from './shell-notes';

interface Shell {
  note: ShellNote;
  terminal: vscode.Terminal;
  /** The command line that runs in it, if the shell reports that. A named terminal has no title. */
  activity?: string;
}

/** The terminals of this window's shell agents. */
export class Terminals implements vscode.Disposable {
  readonly #shells = new Map<string, Shell>();
  /** Those from before a reload, which VS Code has yet to hand back. */
  readonly #awaited = new Map<string, { note: ShellNote; search: Promise<void> }>();
  /** Why an agent's terminal could not be opened. */
  readonly #faults = new Map<string, { folder: string; cause: string }>();
  readonly #changes = new Emitter<void>();
  readonly #exits = new Emitter<AgentAddress>();
  readonly #listeners = vscode.Disposable.from(
    vscode.window.onDidCloseTerminal((terminal) => this.#onClosed(terminal)),
    vscode.window.onDidStartTerminalShellExecution(({ terminal, execution }) =>
      this.#setActivity(terminal, execution.commandLine.value),
    ),
    vscode.window.onDidEndTerminalShellExecution(({ terminal }) => this.#setActivity(terminal)),
  );

  constructor(private readonly memory: vscode.Memento) {
    for (const note of readNotes(memory)) {
      this.#awaited.set(note.agent, { note, search: this.#recover(note) });
    }
  }

  /** What each open terminal was started for. */
  get notes(): ShellNote[] {
    return [...this.#shells.values()].map(({ note }) => note);
  }

  of({ agent }: LocatedAgent): vscode.Terminal | undefined {
    return this.#shells.get(agent.id)?.terminal;
  }

  /** The room knows how every agent stands but a shell, which is idle for as long as it runs. */
  presenceOf(located: LocatedAgent): Presence {
    const { type, presence } = located.agent;
    if (type !== SHELL_TYPE) {
      return presence;
    }
    if (this.#faultOf(located) !== undefined) {
      return 'error';
    }
    return this.of(located) ? 'idle' : 'stopped';
  }

  /** What an agent says that it is doing; for a shell, what it runs or why it cannot. */
  statusOf(located: LocatedAgent): string | undefined {
    const { agent } = located;
    return agent.type === SHELL_TYPE
      ? (this.#faultOf(located) ?? this.#shells.get(agent.id)?.activity)
      : agent.status;
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changes.on(listener);
  }

  /** Fires when a shell ends by itself, and not when its terminal is killed or reloaded. */
  onDidExit(listener: (address: AgentAddress) => void): Disposable {
    return this.#exits.on(listener);
  }

  /** The agent's terminal, which is opened if it has none. */
  async start(located: LocatedAgent): Promise<vscode.Terminal> {
    const { id, name, folder } = located.agent;
    const { existingFolder } = await import('../../room/team/details');
    await this.#awaited.get(id)?.search;
    try {
      return this.of(located) ?? this.#open(located, existingFolder(folder));
    } catch (error) {
      this.#faults.set(id, { folder, cause: messageOf(error) });
      this.#changes.emit();
      throw new Error(`${name} cannot start. ${messageOf(error)}`, { cause: error });
    }
  }

  stop(agent: string): void {
    this.#shells.get(agent)?.terminal.dispose();
    this.#forget(agent);
  }

  /** Leaves the terminals running, for the extension host that follows a reload. */
  dispose(): void {
    this.#listeners.dispose();
  }

  #open(located: LocatedAgent, cwd: string): vscode.Terminal {
    const { id, name, folder, command } = located.agent;
    const terminal = createTerminal({ name, cwd });
    if (command !== undefined) {
      terminal.sendText(command);
    }
    const note: ShellNote = { ...addressOfAgent(located), name, folder, command };
    this.#faults.delete(id);
    this.#shells.set(id, { note, terminal });
    this.#changes.emit();
    this.#noteProcess(note, terminal).catch(showError);
    return terminal;
  }

  async #noteProcess(note: ShellNote, terminal: vscode.Terminal): Promise<void> {
    note.pid = await terminal.processId;
    this.#save();
    if (note.pid !== undefined) {
      const { holdShell } = await import('../../room/team/held-shell');
      note.held = await holdShell(note.pid);
      this.#save();
    }
  }

  async #recover(note: ShellNote): Promise<void> {
    const terminal = await findAgain(note, (each) => !this.#shellIn(each)).catch(
      (error: unknown) => void showError(error),
    );
    this.#awaited.delete(note.agent);
    if (terminal) {
      // The last holder's name goes at once, or another window would take the shell for abandoned.
      note.held = undefined;
      this.#shells.set(note.agent, { note, terminal });
      this.#noteProcess(note, terminal).catch(showError);
    }
    this.#save();
    this.#changes.emit();
  }

  #onClosed(terminal: vscode.Terminal): void {
    const note = this.#shellIn(terminal)?.note;
    const reason = terminal.exitStatus?.reason;
    if (!note || reason === vscode.TerminalExitReason.Shutdown) {
      return;
    }
    this.#forget(note.agent);
    // Without a process id, the shell's program could not even be launched.
    if (reason === vscode.TerminalExitReason.Process && note.pid !== undefined) {
      this.#exits.emit(note);
    }
  }

  #setActivity(terminal: vscode.Terminal, commandLine = ''): void {
    const shell = this.#shellIn(terminal);
    if (shell) {
      shell.activity = commandLine === '' ? undefined : commandLine;
      this.#changes.emit();
    }
  }

  #faultOf({ agent }: LocatedAgent): string | undefined {
    const fault = this.#faults.get(agent.id);
    return fault?.folder === agent.folder ? fault.cause : undefined;
  }

  #shellIn(terminal: vscode.Terminal): Shell | undefined {
    return [...this.#shells.values()].find((shell) => shell.terminal === terminal);
  }

  #forget(agent: string): void {
    this.#shells.delete(agent);
    this.#faults.delete(agent);
    this.#save();
    this.#changes.emit();
  }

  #save(): void {
    const awaited = [...this.#awaited.values()].map(({ note }) => note);
    writeNotes(this.memory, [...this.notes, ...awaited]);
  }
}
