import * as vscode from 'vscode';
import type { Log } from '../common/log';

/** The "Quipu" channel of the Output view. */
export class ChannelLog implements Log, vscode.Disposable {
  readonly #channel = vscode.window.createOutputChannel('Quipu', { log: true });
  // Kept at hand, because `trace` is called for every chunk that an agent streams.
  #logsTraffic = logsTraffic();
  readonly #settingListener = vscode.workspace.onDidChangeConfiguration(() => {
    this.#logsTraffic = logsTraffic();
  });

  info(message: string): void {
    this.#write('info', message);
  }

  warn(message: string): void {
    this.#write('warn', message);
  }

  trace(message: string): void {
    if (this.#logsTraffic) {
      this.#write('info', message);
    }
  }

  show(): void {
    this.#channel.show();
  }

  dispose(): void {
    this.#settingListener.dispose();
    this.#channel.dispose();
  }

  #write(level: 'info' | 'warn', message: string): void {
    try {
      this.#channel[level](message);
    } catch {
      // The channel closes with the window, and that must not keep a room from closing.
    }
  }
}

function logsTraffic(): boolean {
  return vscode.workspace.getConfiguration('quipu').get('logAcpTraffic') === true;
}
