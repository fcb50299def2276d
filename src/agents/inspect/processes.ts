import { descendantsOf, isChild } from '../process/members';
import type { DescribedProcess, RunningProcess } from '../process/system';
import { system } from '../process/systems/current';
import type { Span } from './command-spans';
import type { ListedProcess } from './insight';

/** An agent may hand its token for the tool server to a child on the command line. */
const TOKENS = /(?<=Bearer\s+)[\w-]{43}(?![\w-])|(?<=QUIPU_\w*TOKEN=['"]?)[\w-]+/g;

/** A shell with no command or script of its own, which an agent keeps to run others in. */
const STANDING_SHELL =
  /^("[^"]*[\\/]|\S*[\\/])?-?(bash|sh|zsh|pwsh|powershell)(\.exe)?"?( (--\w+|-[il]+|-No\w+))*$/i;

/** Codex starts it so shortly before its first command that a coarse clock cannot part the two. */
const CODEX_HOST = /[\\/]codex-code-mode-host(\.exe)?"? --listen /;

/** What runs under the root of an agent whose commands ran in `spans`. */
export async function processesOfAgent(
  root: number,
  below: RunningProcess[],
  spans: Span[],
): Promise<ListedProcess[]> {
  const all = await describe(below);
  return all.map((each) => {
    const line = ancestry(each, all).filter((member) => !isFixture(member));
    // The eldest decides: what a dev server starts during a later command is still the server's.
    const span = line.map((member) => spans.find((one) => beganIn(member, one))).findLast(Boolean);
    const isCommand = line[0] === each && (span !== undefined || isDaemon(each, root, all, spans));
    const isForeground = isCommand && span !== undefined && span.to === undefined;
    return { ...shown(each, all), isForeground, isHelper: !isCommand };
  });
}

/** What runs under the shell of a terminal. */
export async function processesOfShell(shell: number): Promise<ListedProcess[]> {
  const all = await describe(descendantsOf(await system.list(), shell));
  return all.map((each) => ({
    ...shown(each, all),
    isForeground: each.holdsTerminal,
    isHelper: false,
  }));
}

/** Oldest first. */
async function describe(processes: RunningProcess[]): Promise<DescribedProcess[]> {
  const described = processes.length > 0 ? await system.describe(processes) : [];
  return described.sort((a, b) => a.started - b.started || a.pid - b.pid);
}

function shown(each: DescribedProcess, all: DescribedProcess[]): Omit<ListedProcess, 'isHelper'> {
  const { pid, started, startedAt } = each;
  const commandLine = each.commandLine.replace(TOKENS, '[redacted]');
  return { pid, started, startedAt, commandLine, parent: ancestry(each, all)[1]?.pid };
}

/** The process, its parent, and so on, as far as they are among `all`. */
function ancestry(youngest: DescribedProcess, all: DescribedProcess[]): DescribedProcess[] {
  const line = new Set([youngest]);
  for (const member of line) {
    all.filter((each) => isChild(member, each)).forEach((parent) => line.add(parent));
  }
  return [...line];
}

function isFixture({ commandLine }: DescribedProcess): boolean {
  return STANDING_SHELL.test(commandLine) || CODEX_HOST.test(commandLine);
}

function beganIn({ startedAt }: DescribedProcess, { from, to = Infinity }: Span): boolean {
  return startedAt >= from - system.clockStepMs && startedAt <= to + system.clockStepMs;
}

/** Whether it descends from an orphan, as a command's server that detached itself late does. */
function isDaemon(
  each: DescribedProcess,
  root: number,
  all: DescribedProcess[],
  spans: Span[],
): boolean {
  const eldest = ancestry(each, all).at(-1) ?? each;
  return eldest.parent !== root && spans.some(({ from }) => beganIn(eldest, { from }));
}
