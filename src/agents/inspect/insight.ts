import type { ProcessId } from '../process/system';

/** What can be seen of a running agent besides its conversation. */
export interface Insight {
  /** Those of the running turn, oldest first. */
  readonly subagents: Subagent[];
  /** All that runs under the agent's root process. */
  processes(): Promise<ListedProcess[]>;
  /** Whether a command that the agent started still runs. Its own helpers do not count. */
  hasRunningCommand(): Promise<boolean>;
}

export interface Subagent {
  id: string;
  kind: string;
  task: string;
  /** `detached`: it was sent to the background, and the agent will not say when it ends. */
  state: 'running' | 'detached' | 'finished' | 'failed';
  startedAt: number;
  endedAt?: number;
}

export interface ListedProcess extends ProcessId {
  /** Absent unless its parent is listed too. */
  parent?: number;
  commandLine: string;
  startedAt: number;
  /** Whether the agent, or its terminal, is waiting for it. Absent if that cannot be told. */
  isForeground?: boolean;
  /** A part of the agent or one of its servers, as opposed to a command. */
  isHelper: boolean;
}
