import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Call } from '../../ledger/call';
import type { PlanStep } from '../../ledger/verbs';
import type { AgentSite, GateAnswer, PastSession, ToolAccess } from '../contract';
import type { SubagentReader } from '../inspect/subagents';
import type { Flag } from '../options/flag';
import type { Program } from '../program';
import type { ToolReport } from '../turn/report';

/** All that differs between one vendor's agent and another's. */
export interface AgentType {
  /** The arguments that make its program speak ACP. */
  args: string[];
  /** For an agent that ships inside Quipu, and so need not be looked for. */
  bundled?: (site: AgentSite) => Omit<Program, 'title'>;
  /** Carries out what is asked of one agent. By default, its flags become arguments. */
  tailor?: (context: TailorContext) => Tailoring | Promise<Tailoring>;
  /** A sentence for the owner, if in this setting it would ignore Quipu's tool server. */
  whyNoTools?: (setting: Setting) => string | undefined;
  /** Forces its calls through Quipu, without writing to the user's configuration or repository. */
  gate?: (context: GateContext) => Gating | Promise<Gating>;
  /** Sentences for the owner about what weakens the gate in this setting and cannot be prevented. */
  warnings?: (setting: Setting) => string[];
  /** Whether a file is better named in words than sent as a link. */
  mishandlesLinks?: boolean;
  /** Whether it reads, without a call, the files that a prompt's text mentions as `@path`. */
  readsMentions?: boolean;
  /** What cannot be understood is `other`. `mcpServers` are those of its `Gating`. */
  nameCall: (report: ToolReport, folder: string, mcpServers?: string[]) => Call;
  /** What a request is for when its call has been to the gate before. By default, `asked`. */
  nameFollowUp?: (followUp: FollowUp) => Call;
  /** Whether the update that describes a call is still to come. A request waits for it. */
  lacksInput?: (report: ToolReport) => boolean;
  /** Whether this is only a status message in the shape of a call. */
  isNotice?: (update: ToolCallUpdate) => boolean;
  /** Absent for a type that does not report its subagents. */
  subagentOf?: SubagentReader;
  /** The plan that a completed call set, for an agent that sends no plan updates. */
  planOf?: (report: ToolReport) => PlanStep[] | undefined;
  /** Finds the folder's sessions, for an agent that cannot list them over ACP. */
  storedSessions?: (setting: Setting, signal: AbortSignal) => Promise<PastSession[]>;
  /** For an agent that replays a call in another shape than it first had. */
  nameReplayedCall?: AgentType['nameCall'];
  /** Whether text that it replays as the user's is its own addition. */
  isInjected?: (text: string) => boolean;
}

/** Where and how an agent would run without a gate. */
export interface Setting {
  folder: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

export interface GateContext extends Setting {
  /** Writes a private file that lasts as long as the agent, and answers with its path. */
  writeFile: (name: string, text: string) => Promise<string>;
  /** For an agent that cannot be made to ask over ACP: a command that it must run before a call. */
  openHook: (dialect: HookDialect) => Promise<Hook>;
}

export interface TailorContext extends Omit<GateContext, 'openHook'> {
  flags: Flag[];
  instructions?: string;
  tools?: ToolAccess;
}

/** Additions to a launch and its sessions, which the gate then takes for the user's own. */
export interface Tailoring extends Pick<Gating, 'args' | 'env' | 'meta'> {
  /** To be chosen in its picker, for an agent whose old sessions keep the model that they had. */
  model?: string;
  /** Whether these bring the instructions to its system prompt. If not, ACP may. */
  carriesInstructions?: boolean;
  /** Whether these connect it to the tool server. If not, ACP may. */
  carriesTools?: boolean;
}

/** Additions to how an agent is launched and how its sessions are opened. */
export interface Gating {
  args?: string[];
  env?: Record<string, string>;
  meta?: Record<string, unknown>;
  /** The mode that every session starts in. */
  mode?: string;
  /** The modes besides `mode` that the owner may choose. The gate must hold in each. */
  otherModes?: string[];
  /** For an agent whose tool names do not show where the name of the server ends. */
  mcpServers?: string[];
}

export interface FollowUp {
  /** The call as it first came to the gate. */
  allowed: Call;
  /** Whether it was the owner who allowed it, rather than a rule. */
  byOwner: boolean;
  /** What `nameCall` makes of the new request. */
  asked: Call;
  request: ToolCallUpdate;
  report: ToolReport;
}

export interface Hook {
  /** A line for the platform's shell. */
  command: string;
  /** What to tell the agent. Agents run the call after it, so the hook denies well before. */
  timeoutSeconds: number;
}

/** What a vendor's hook reads and prints, both as JSON. */
export interface HookDialect {
  /** Throws on a message that it does not know, which denies the call. */
  read: (message: unknown, folder: string) => HookMessage;
  print: (answer: GateAnswer) => unknown;
}

export type HookMessage = HookCall | HookResult;

export interface HookCall {
  type: 'call';
  /** ACP's id for the call. Without one, the two are matched by `input`. */
  id?: string;
  input: unknown;
  call: Call;
}

export interface HookResult {
  type: 'ran';
  id: string;
  output: string;
}
