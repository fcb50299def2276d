import * as vscode from 'vscode';
import { deferred } from '../../common/deferred';
import type { HeldShell } from '../../room/team/held-shell';
import { isNumber, isString, listOf, objectOf, optional } from '../checks';

const KEY = 'shellTerminals';
/** VS Code hands terminals back a while after it has started the extensions. */
const SURVIVOR_WAIT_MS = 30_000;
const LEFTOVER_WAIT_MS = 3000;

/** What a shell agent's terminal was started with. It is compared, and never run. */
export interface ShellNote {
  room: string;
  agent: string;
  name: string;
  folder: string;
  command?: string;
  pid?: number;
  held?: HeldShell;
}

const isProcess = objectOf<HeldShell['shell']>({ pid: isPid, started: isNumber });

const isNote = objectOf<ShellNote>({
  room: isString,
  agent: isString,
  name: isString,
  folder: isString,
  command: optional(isString),
  pid: optional(isPid),
  held: optional(objectOf<HeldShell>({ realm: isString, shell: isProcess, holder: isProcess })),
});

export function readNotes(memory: vscode.Memento): ShellNote[] {
  const saved = memory.get(KEY);
  return listOf(isNote)(saved) ? saved : [];
}

export function writeNotes(memory: vscode.Memento, notes: ShellNote[]): void {
  void memory.update(KEY, notes);
}

/**
 * The terminal whose process has outlived a reload. After a full restart VS Code revives a terminal
 * with its name and a new shell, which does not run the agent's command; that one is closed.
 */
export async function findAgain(
  { pid, name, held }: ShellNote,
  isUnclaimed: (terminal: vscode.Terminal) => boolean,
): Promise<vscode.Terminal | undefined> {
  if (pid !== undefined && isAlive(pid)) {
    return findSurvivor(pid, held);
  }
  const leftover = await firstTerminal(
    (terminal) => terminal.name === name && isUnclaimed(terminal),
    LEFTOVER_WAIT_MS,
  );
  leftover?.dispose();
  return undefined;
}

/**
 * VS Code hands back only what is in its list of terminals, which it saves half a second after the
 * last change. Any other shell would run on unseen, beside the one that takes its place.
 */
async function findSurvivor(
  pid: number,
  held: ShellNote['held'],
): Promise<vscode.Terminal | undefined> {
  const { endShell, isAbandoned } = await import('../../room/team/held-shell');
  // Browser tabs on one folder share their notes. Asked first, since that tab may reload meanwhile.
  const isOurs = held !== undefined && (await isAbandoned(held));
  const terminal = await firstTerminal((_terminal, itsPid) => itsPid === pid, SURVIVOR_WAIT_MS);
  if (!terminal && isOurs) {
    await endShell(held);
  }
  return terminal;
}

async function firstTerminal(
  matches: (terminal: vscode.Terminal, pid: number | undefined) => boolean,
  patience: number,
): Promise<vscode.Terminal | undefined> {
  const found = deferred<vscode.Terminal | undefined>();
  async function consider(terminal: vscode.Terminal): Promise<void> {
    if (matches(terminal, await terminal.processId)) {
      found.resolve(terminal);
    }
  }

  const timer = setTimeout(() => found.resolve(undefined), patience);
  const listener = vscode.window.onDidOpenTerminal(consider);
  vscode.window.terminals.forEach((terminal) => void consider(terminal));
  const terminal = await found.promise;
  clearTimeout(timer);
  listener.dispose();
  return terminal;
}

/** Another user's process, which cannot be signalled, is no terminal of ours. */
function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A signal to zero or less would reach a whole group. */
function isPid(value: unknown): value is number {
  return isNumber(value) && Number.isSafeInteger(value) && value > 0;
}
