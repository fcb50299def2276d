import type { ToolCall } from '../apis/api';

/** It has both characters with which agents join the names of a server and its tool. */
export const MCP_SERVER = 'my_web-x';

export interface McpServer {
  command: string;
  args: string[];
}

/** An ACP request, without its session's id. */
export interface SessionCall {
  method: string;
  params: Record<string, string>;
}

export interface Setup {
  env: Record<string, string>;
  /** By their path in the home folder. */
  files?: Record<string, string>;
}

/** Each gives the calls with which a model does one thing in this agent. Paths are absolute. */
export interface Tools {
  shell(command: string): ToolCall[];
  read(file: string): ToolCall[];
  search(pattern: string): ToolCall[];
  /** Replaces one whole line. */
  edit(file: string, oldLine: string, newLine: string): ToolCall[];
  /** Creates a file, or replaces all of it. Copilot's only creates. */
  write(file: string, text: string): ToolCall[];
  /** Sets a to-do list of one step. */
  plan(step: string): ToolCall[];
  /** Calls a tool of the server named `MCP_SERVER`. */
  mcp(tool: string): ToolCall[];
  /** Calls one of Quipu's own tools. */
  quipu(tool: string, input?: Record<string, unknown>): ToolCall[];
  /** Codex has no tool for it. */
  fetch?(url: string): ToolCall[];
}

export interface Profile {
  /** Turns off telemetry and updates. Without a model's address, the agent is signed out. */
  setup(modelUrl: string | undefined, folder: string, mcp?: McpServer): Setup;
  tools: Tools;
  /** The files in the home folder where a user keeps the agent's settings and rules. */
  settingsFiles: string[];
  /** What a mode picker would send to make the agent as permissive as it can be. */
  loosestMode: SessionCall[];
  /** The files of a repository whose own settings for this agent allow everything. */
  permissiveFiles: Record<string, string>;
}

export function setMode(modeId: string): SessionCall {
  return { method: 'session/set_mode', params: { modeId } };
}

/** A command for an agent's own hook that prints this answer. */
export function printing(answer: object): string {
  return `echo '${JSON.stringify(answer)}'`;
}

export function call(tool: string, input: ToolCall['input']): ToolCall[] {
  return [{ tool, input }];
}
