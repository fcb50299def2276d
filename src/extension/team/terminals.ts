import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { SHELL_TYPE } from '../../ledger/agent';
import type { Presence } from '../../room/views';
import type { LocatedAgent } from '../rooms/agents';

/** The terminals of this window's shell agents. */
export class Terminals implements vscode.Disposable {
  readonly #byAgent = new Map<string, vscode.Terminal>();
  readonly #changes = new Emitter<void>();
  readonly #listener = vscode.window.onDidCloseTerminal((closed) => {
    for (const [id] of [...this.#byAgent].filter(([, terminal]) => terminal === closed)) {
      this.#byAgent.delete(id);
      this.#changes.emit();
    }
  });

  of({ agent }: LocatedAgent): vscode.Terminal | undefined {
    return this.#byAgent.get(agent.id);
  }

  /** The room knows how every agent stands but a shell, which is idle for as long as it runs. */
  presenceOf(located: LocatedAgent): Presence {
    if (located.agent.type !== SHELL_TYPE) {
      return located.agent.presence;
    }
    return this.of(located) ? 'idle' : 'stopped';
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changes.on(listener);
  }

  /** The agent's terminal, which is opened if it has none. */
  start(located: LocatedAgent): vscode.Terminal {
    const { id, name, folder, command } = located.agent;
    let terminal = this.of(located);
    if (!terminal) {
      terminal = vscode.window.createTerminal({ name, cwd: folder });
      if (command !== undefined) {
        terminal.sendText(command);
      }
      this.#byAgent.set(id, terminal);
      this.#changes.emit();
    }
    return terminal;
  }

  dispose(): void {
    this.#listener.dispose();
  }
}
