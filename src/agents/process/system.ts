/** Names one process for good: a pid is reused, but never with the same start time. */
export interface ProcessId {
  pid: number;
  /** In the system's own unit. A later start has a larger number. */
  started: number;
}

export interface RunningProcess extends ProcessId {
  parent: number;
  /** Windows has no process groups. */
  group?: number;
  /** Whether its environment holds the marker that was asked about. */
  marked: boolean;
}

export interface DescribedProcess extends RunningProcess {
  commandLine: string;
  /** In milliseconds since the epoch, give or take the system's `clockStepMs`. */
  startedAt: number;
  /** Whether it is in the foreground of a terminal. Windows does not say. */
  holdsTerminal?: boolean;
}

/** What Quipu needs from an operating system. Zombies do not count as running. */
export interface System {
  clockStepMs: number;
  /** Names the space in which pids and start times can be compared. */
  realm(): Promise<string>;
  find(pid: number): Promise<RunningProcess | undefined>;
  /** `marker` is the name of an environment variable. */
  list(marker?: string): Promise<RunningProcess[]>;
  /** Leaves out those that have ended meanwhile. */
  describe(processes: RunningProcess[]): Promise<DescribedProcess[]>;
  signal(pids: number[], signal: 'SIGTERM' | 'SIGKILL'): Promise<void>;
}

export function isSameProcess(one: ProcessId, other: ProcessId): boolean {
  return one.pid === other.pid && one.started === other.started;
}
