import type { McpServer, McpServerHttp } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { messageOf } from '../../common/errors';
import { TOOL_SERVER } from '../../policy/defaults';
import type { Outcome } from './action';
import { call } from './call';
import type { Voice } from './voice';

const answerSchema = z.object({
  result: z.object({
    content: z.tuple([z.object({ text: z.string() })]),
    isError: z.boolean().default(false),
  }),
});

/** Answers with the tool's text. */
export type UseTool = (name: string, input?: object) => Promise<string>;

/** A call that was denied, was cancelled or has failed. Its message is for the user. */
export class Setback extends Error {}

export function toolServerIn(servers: McpServer[]): McpServerHttp | undefined {
  return servers.filter((server) => 'url' in server).find(({ name }) => name === TOOL_SERVER);
}

export function toolsOf(
  server: McpServerHttp | undefined,
  voice: Voice,
  stopped: AbortSignal,
): UseTool {
  return async (name, input = {}) => {
    if (!server) {
      throw new Setback("I was not given Quipu's tools, so I cannot reach other agents.");
    }
    const title = `mcp__${server.name}__${name}`;
    const work = (): Promise<Outcome> => post(server, { name, arguments: input }, stopped);
    const result = await call({ kind: 'other', title, rawInput: input }, work, voice, stopped);
    if (typeof result === 'string' || !result.ok) {
      const fate = typeof result === 'string' ? `was ${result}` : 'failed';
      throw new Setback(`My call of \`${name}\` ${fate}, so the scene ends here.`);
    }
    return result.output;
  };
}

/** Quipu's server keeps no sessions, so one request is all that a call takes. */
async function post(server: McpServerHttp, params: object, signal: AbortSignal): Promise<Outcome> {
  const headers = {
    ...Object.fromEntries(server.headers.map(({ name, value }) => [name, value])),
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  try {
    const response = await fetch(server.url, { method: 'POST', headers, body, signal });
    if (!response.ok) {
      return { ok: false, output: await response.text() };
    }
    const { content, isError } = answerSchema.parse(await response.json()).result;
    return { ok: !isError, output: content[0].text };
  } catch (error) {
    return { ok: false, output: messageOf(error) };
  }
}
