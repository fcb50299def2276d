/** What an agent is doing on its way to being ready. */
export interface StartStep {
  /** Such as "Looking for claude-agent-acp". */
  title: string;
  /** The latest line of progress, if there is any. */
  detail?: string;
}

export interface SignInMethod {
  id: string;
  name: string;
  description?: string;
  /** Present when the user must run this in a terminal. `env` adds to the terminal's own. */
  terminal?: { command: string; args: string[]; env: Record<string, string> };
}

/** Why an agent cannot work, as plain data for a surface to show with the way out. */
export type Obstacle =
  /** `install` is the pinned npm package that Quipu can install, as `name@version`. */
  | { kind: 'missing'; message: string; install?: string }
  | { kind: 'signedOut'; message: string; methods: SignInMethod[] }
  /** The repository's settings want the agent launched as `command`, which `launch` names. */
  | { kind: 'needsConsent'; message: string; command: string; launch: string }
  | { kind: 'failed'; message: string; command?: string; exit?: string; stderr?: string };

export class AgentError extends Error {
  constructor(readonly obstacle: Obstacle) {
    super(obstacle.message);
  }
}
