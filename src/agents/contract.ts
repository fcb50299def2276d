import type { Disposable } from '../common/emitter';
import type { Log } from '../common/log';
import type { Image } from '../ledger/attachment';
import type { Call, Diff } from '../ledger/call';
import type { Question, Values } from '../ledger/question';
import type { PlanStep, Usage } from '../ledger/verbs';
import type { AgentControls } from './controls';
import type { Insight } from './inspect/insight';
import type { Obstacle, StartStep } from './obstacle';

/** An entry of `quipu.agentServers`. */
export interface AgentServer {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

/** Where agents live and run. */
export interface AgentSite {
  /** The folder that the agent works in. */
  folder: string;
  /** Quipu's own bundles, such as the gate hook and the demo agent. */
  dist: string;
  /** Where pinned agents are installed; shared by all rooms. */
  installs: string;
  /** The room's private folder for gate files and notes on running processes. */
  scratch: string;
  /** The environment that agents start from. */
  env: NodeJS.ProcessEnv;
  log: Log;
}

/** Quipu's own MCP server, as one agent reaches it. */
export interface ToolAccess {
  name: string;
  url: string;
  /** Sent as a bearer token. */
  token: string;
}

export interface LaunchOptions {
  type: string;
  /** The owner's flags for the agent's program, written as on a command line. */
  flags?: string;
  /** The same for every agent of the type. Where both have an option, `flags` win. */
  typeFlags?: string;
  /** For the agent's system channel, if it has one. */
  instructions?: string;
  tools?: ToolAccess;
  /** Replaces how a built-in type is launched, or defines another type. */
  server?: AgentServer;
  site: AgentSite;
  /** Cancels the start. */
  signal: AbortSignal;
  onStep: (step: StartStep) => void;
}

/** What an agent reports during a turn, with every vendor's quirks taken out. */
export type AgentEvent =
  /**
   * Text with another `messageId` than the last starts a new message. A `quote` is text that the
   * agent reports as the user's, other than an echo of the prompt.
   */
  | { type: 'reply' | 'thought' | 'quote'; text: string; messageId?: string }
  | { type: 'usage'; usage: Usage }
  | { type: 'plan'; steps: PlanStep[] }
  /** A call began, or more is known of it. A hook's and ACP's report of one call share an id. */
  | { type: 'call'; id: string; call: Call }
  | { type: 'result'; id: string; status: 'completed' | 'failed'; output: string; diffs: Diff[] };

/** Text, an image, or a file that the agent may read. */
export type PromptBlock = string | ({ type: 'image' } & Image) | { type: 'file'; path: string };

export type QuestionAnswer =
  { action: 'accept'; values: Values } | { action: 'decline' | 'cancel' };

/** `byOwner` says that the owner approved this very call, rather than a rule. */
export type GateAnswer = { allow: true; byOwner?: boolean } | { allow: false; reason: string };

/** The room's side of one turn. */
export interface TurnListener {
  onEvent: (event: AgentEvent) => void;
  /**
   * Asked once for each call before it runs, however often the agent asks. `signal` aborts when
   * the agent no longer waits. A rejection denies the call.
   */
  gate: (id: string, call: Call, signal: AbortSignal) => Promise<GateAnswer>;
  /** Puts a form to the owner. `signal` aborts when the agent no longer waits. */
  ask: (question: Question, signal: AbortSignal) => Promise<QuestionAnswer>;
}

/** A session that an agent keeps, whoever started it. */
export interface PastSession {
  sessionId: string;
  title?: string;
  /** When it was last used. */
  time?: number;
}

export interface PastSessions {
  /** Newest first. */
  sessions: PastSession[];
  hasMore: boolean;
}

/** The sessions that an agent has for its folder. Neither method makes a new one. */
export interface AgentPast {
  list(signal: AbortSignal): Promise<PastSessions>;
  /**
   * The history that the agent replays, with the user's messages as quotes. Nothing in it has met
   * the gate, and a call that the agent asks for meanwhile is denied.
   */
  read(sessionId: string, signal: AbortSignal): Promise<AgentEvent[]>;
}

/** One agent process with one ACP session. Failures are thrown as `AgentError`. */
export interface Agent {
  /** Resolves when the process is gone: with the cause, unless `close` ended it. */
  readonly ended: Promise<Obstacle | undefined>;
  /** Whether a denial's reason reaches the model. ACP's own answer has no room for one. */
  readonly hearsReasons: boolean;
  /** Whether the launch's `instructions` reach the model. If not, they must go with a prompt. */
  readonly hasSystemChannel: boolean;
  /** Whether it can connect to the launch's `tools`. */
  readonly takesTools: boolean;
  /** A sentence for the owner, if it would take them but for something that the owner can change. */
  readonly whyNoTools?: string;
  /**
   * Goes on in session `previous`, or with `isFork` in a copy of it, if the agent can. Else it
   * starts a new one and says why in `forgotten`. History that the agent replays is dropped.
   * `warnings` are sentences for the owner about what weakens the gate here and cannot be prevented.
   */
  openSession(
    previous: string | undefined,
    signal: AbortSignal,
    options?: { isFork?: boolean },
  ): Promise<{ sessionId: string; forgotten?: string; warnings: string[] }>;
  /** As of the agent's latest word on them. */
  readonly controls: AgentControls;
  onDidChangeControls(listener: () => void): Disposable;
  /** Rejects if the picker does not offer the value, or the agent refuses it. */
  choose(picker: string, value: string): Promise<void>;
  /** Runs a sign-in method that needs no terminal. */
  signIn(methodId: string, signal: AbortSignal): Promise<void>;
  /**
   * Runs one turn, and answers with ACP's stop reason. When `stop`
   * aborts it answers `cancelled` within seconds, ending the process if the agent does not obey.
   */
  prompt(blocks: PromptBlock[], listener: TurnListener, stop: AbortSignal): Promise<string>;
  readonly insight: Insight;
  readonly past: AgentPast;
  /** Ends the whole process tree. */
  close(): Promise<void>;
}
