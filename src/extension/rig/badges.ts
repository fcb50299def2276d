import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import type { ActiveRig } from '../../room/rig/views';
import type { Rooms } from '../rooms/rooms';
import { rigsIn, uriInWindow } from './rigs';

const REDRAW_DELAY_MS = 150;

const BADGES = {
  done: { badge: '✓', tooltip: 'Rig: done' },
  failed: { badge: '✗', tooltip: 'Rig: failed', color: 'list.errorForeground' },
  queued: { badge: '…', tooltip: 'Rig: queued' },
  running: { badge: '▶', tooltip: 'Rig: running', color: 'quipu.working' },
};

type State = keyof typeof BADGES;

/** Marks each strand with how its runs stand. */
export class Badges implements vscode.FileDecorationProvider, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<vscode.Uri[]>();
  readonly onDidChangeFileDecorations = this.#changes.event;
  readonly #listener: Disposable;
  /** From the first badge on, since VS Code asks a provider about each file that it shows. */
  #registration: vscode.Disposable | undefined;
  /** By URI. */
  #states = new Map<string, State>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly rooms: Rooms) {
    this.#listener = rooms.onDidChange(() => {
      if (this.#states.size > 0 || rigsIn(rooms).length > 0) {
        this.#timer ??= setTimeout(() => this.#update(), REDRAW_DELAY_MS);
      }
    });
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    const state = this.#states.get(uri.toString());
    if (!state) {
      return undefined;
    }
    const look = BADGES[state];
    const color = 'color' in look ? new vscode.ThemeColor(look.color) : undefined;
    return new vscode.FileDecoration(look.badge, look.tooltip, color);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#listener.dispose();
    this.#registration?.dispose();
    this.#changes.dispose();
  }

  #update(): void {
    this.#timer = undefined;
    const before = this.#states;
    this.#states = new Map(
      rigsIn(this.rooms).flatMap(({ room, rig }) =>
        statesOf(rig).map(([file, state]) => [uriInWindow(room, file).toString(), state] as const),
      ),
    );
    const changed = [...new Set([...before.keys(), ...this.#states.keys()])].filter(
      (uri) => before.get(uri) !== this.#states.get(uri),
    );
    if (changed.length > 0) {
      this.#registration ??= vscode.window.registerFileDecorationProvider(this);
      this.#changes.fire(changed.map((uri) => vscode.Uri.parse(uri)));
    }
  }
}

/** Several knots may have one strand. What comes later here counts for more. */
function statesOf({ runs, queue }: ActiveRig): [file: string, State][] {
  const finished = runs.filter(({ outcome }) => outcome === 'completed' || outcome === 'failed');
  const byTask = finished.toReversed().map((run) => {
    return [JSON.stringify([run.loom, run.knot, run.file]), run] as const;
  });
  const latest = [...new Map(byTask).values()];
  const marked = (state: State, tasks: { file: string }[]): [string, State][] =>
    tasks.map(({ file }) => [file, state]);
  const failed = latest.filter(({ outcome }) => outcome === 'failed');
  const running = queue.filter(({ isRunning }) => isRunning);
  return [
    ...marked('done', latest),
    ...marked('failed', failed),
    ...marked('queued', queue),
    ...marked('running', running),
  ];
}
