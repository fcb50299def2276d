import { randomUUID } from 'node:crypto';

/** A call in an agent's own tool names. Text as `input` is for a tool that takes no JSON. */
export interface ToolCall {
  tool: string;
  input: Record<string, unknown> | string;
}

/** One thing that the model is shown. Each is JSON text, since tests only search it. */
export type Shown = { user: string } | { result: string };

export interface ModelRequest {
  history: Shown[];
  /** As JSON text, the system prompt and any other message that is not part of the dialogue. */
  system: string;
  /** Agents also ask the model for other things than the next step, such as a title. */
  isAside: boolean;
}

export type ModelReply = { text: string } | { call: ToolCall };

export interface ServerEvent {
  name?: string;
  data: unknown;
}

/** As much of one vendor's streaming API as the agents use. */
export interface ModelApi {
  route: RegExp;
  read(body: unknown): ModelRequest;
  write(reply: ModelReply): ServerEvent[];
}

export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 20)}`;
}

/** An event whose name is repeated in its data. */
export function typedEvent(type: string, data: object = {}): ServerEvent {
  return { name: type, data: { type, ...data } };
}

export function systemText(messages: { role?: string }[], prompt?: unknown): string {
  const others = messages.filter(({ role }) => role === 'system' || role === 'developer');
  return JSON.stringify([prompt, ...others]);
}

export function userText(role: string | undefined, content: unknown): Shown[] {
  return role === 'user' ? [{ user: JSON.stringify(content) }] : [];
}
