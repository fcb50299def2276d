import type { ToolCall } from '../apis/api';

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
  /** Sets a to-do list of one step. */
  plan(step: string): ToolCall[];
}

export interface Profile {
  /** Turns off telemetry and updates. Without a model's address, the agent is signed out. */
  setup(modelUrl: string | undefined): Setup;
  tools: Tools;
}

export function call(tool: string, input: ToolCall['input']): ToolCall[] {
  return [{ tool, input }];
}
