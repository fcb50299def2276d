import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { anthropic } from './apis/anthropic';
import type { ModelReply, ServerEvent, Shown, ToolCall } from './apis/api';
import { chat } from './apis/chat';
import { google, loopCheck } from './apis/google';
import { responses } from './apis/responses';

/** What the model says when it has no call left to make. */
export const REPLY = 'All done.';

/** From the prompt with which a room resumes after a late approval. */
const RESUMPTION = 'has now approved';

/** From the prompt with which a room passes on the reason for a denial. */
const FOLLOW_UP = 'Quipu denied';

/** From the record of an earlier session, in which old prompts are only quoted. */
const PRIMER = 'This conversation began in an earlier session';

const APIS = [anthropic, responses, chat, google];

/** A model on loopback that makes the calls scripted for the latest prompt, one at a time. */
export class ScriptedModel {
  url = '';
  /** All that the model was shown for its latest step. */
  shown = '';
  /** What it was told for that step through the system channel. */
  system = '';
  /** The whole request for that step. */
  request = '';
  /** The name of the model that was asked for that step. */
  name = '';
  /** The body of every request so far, whatever it was for. */
  readonly received: string[] = [];
  readonly #scripts = new Map<string, ToolCall[]>();
  #lastCall: ToolCall[] = [];

  /** Serves until the test has finished. */
  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    const server = createServer((request, response) => {
      model.#serve(request, response).catch((error) => response.writeHead(400).end(String(error)));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return model;
  }

  /** Answers with `prompt`, which must not be part of another prompt of the test. */
  script(prompt: string, ...steps: ToolCall[][]): string {
    this.#scripts.set(prompt, steps.flat());
    return prompt;
  }

  wasEverSent(words: string): boolean {
    return this.received.some((body) => body.includes(words));
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await readText(request);
    this.received.push(body);
    const { pathname } = new URL(request.url ?? '/', this.url);
    if (loopCheck.route.test(pathname)) {
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(JSON.stringify(loopCheck.answer));
      return;
    }
    const api = APIS.find(({ route }) => route.test(pathname));
    if (!api) {
      response.writeHead(404).end('{}');
      return;
    }
    const content = JSON.parse(body);
    const { history, system, isAside } = api.read(content);
    if (!isAside) {
      this.system = system;
      this.request = body;
      this.name = content.model ?? /models\/(.+):/.exec(pathname)?.[1];
    }
    const reply = isAside ? { text: '{"title":"A test"}' } : this.#nextStep(history);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(api.write(reply).map(format).join(''));
  }

  #nextStep(history: Shown[]): ModelReply {
    this.shown = history.map((item) => ('user' in item ? item.user : item.result)).join('\n');
    let calls: ToolCall[] = [];
    for (const item of history) {
      calls = 'user' in item ? (this.#scriptFor(item.user) ?? calls) : calls.slice(1);
    }
    const [call] = calls;
    if (!call) {
      return { text: REPLY };
    }
    this.#lastCall = [call];
    return { call };
  }

  /** An agent may join an interrupted prompt to the next, so the last one in the text counts. */
  #scriptFor(message: string): ToolCall[] | undefined {
    const [text] = message.split(PRIMER);
    const ofTheRoom: [string, ToolCall[]][] = [
      [RESUMPTION, this.#lastCall],
      [FOLLOW_UP, []],
    ];
    const found = [...this.#scripts, ...ofTheRoom]
      .map(([prompt, calls]) => ({ calls, at: text.lastIndexOf(prompt) }))
      .filter(({ at }) => at >= 0);
    return found.sort((a, b) => a.at - b.at).at(-1)?.calls;
  }
}

function format({ name, data }: ServerEvent): string {
  const text = typeof data === 'string' ? data : JSON.stringify(data);
  return `${name ? `event: ${name}\n` : ''}data: ${text}\n\n`;
}
