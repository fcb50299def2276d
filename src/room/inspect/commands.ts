import * as z from 'zod';
import type { ListedProcess, Subagent } from '../../agents/inspect/insight';

export type { ListedProcess, Subagent };

const agent = z.string();
/** For a shell agent: the process id of its terminal, which only its window knows. */
const shell = z.int().min(2).optional();

/** The commands that look into an agent. None of them starts it, or leaves a record. */
export const inspectCommandSchemas = [
  z.object({ type: z.literal('inspectAgent'), agent, shell }),
  /** Ends one process that `inspectAgent` listed, if it would still list that very one. */
  z.object({
    type: z.literal('terminateProcess'),
    agent,
    shell,
    pid: z.int().positive(),
    started: z.number(),
  }),
  z.object({ type: z.literal('listServers'), agent }),
  /** `consent` is that of a `needsConsent` answer, which the owner has been shown and agreed to. */
  z.object({
    type: z.literal('listServerTools'),
    agent,
    server: z.string(),
    consent: z.string().optional(),
  }),
] as const;

export interface InspectResults {
  inspectAgent: Inspection;
  listServers: ServerList;
  listServerTools: ToolList;
}

export interface Inspection {
  /** Absent for a type that cannot report them. */
  subagents?: Subagent[];
  processes: ListedProcess[];
  /** How Quipu's own server stands with the agent. Absent for a shell. */
  ownServer?: OwnServerState;
}

/** `offered`: the agent is given it when it starts, and no running process has called it yet. */
export type OwnServerState = 'connected' | 'offered' | 'unsupported';

/** The servers of the agent's own configuration. */
export interface ServerList {
  servers: ServerView[];
  /** Why they cannot be listed. */
  trouble?: string;
}

export interface ServerView {
  name: string;
  state: 'configured' | 'disabled' | 'unapproved';
  transport?: 'stdio' | 'http' | 'sse';
  /** The files that name it. */
  places: string[];
  /** Changes when its entry does. */
  version: string;
}

export type ToolList =
  | { outcome: 'listed'; tools: { name: string; description?: string }[] }
  | { outcome: 'needsSignIn' }
  | { outcome: 'notContacted' | 'failed'; reason: string }
  /** Only the repository names this command or address. */
  | {
      outcome: 'needsConsent';
      action: 'run' | 'contact';
      subject: string;
      places: string[];
      consent: string;
    };
