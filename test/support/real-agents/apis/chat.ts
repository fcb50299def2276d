import { z } from 'zod';
import { newId, systemText, userText, type ModelApi, type ToolCall } from './api';

const bodySchema = z.object({
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.looseObject({ role: z.string() })),
});

/** OpenAI's Chat Completions API, which OpenCode and Copilot use. */
export const chat: ModelApi = {
  route: /\/chat\/completions$/,

  read(body) {
    const { tools, messages } = bodySchema.parse(body);
    const history = messages.flatMap(({ role, content }) =>
      role === 'tool' ? [{ result: JSON.stringify(content) }] : userText(role, content),
    );
    return { history, system: systemText(messages), isAside: tools.length === 0 };
  },

  write(reply) {
    const chunk = { id: newId('chat'), object: 'chat.completion.chunk', created: 1, model: 'm' };
    const said = 'call' in reply ? { tool_calls: [toolCall(reply.call)] } : { content: reply.text };
    const first = { index: 0, delta: { role: 'assistant', ...said }, finish_reason: null };
    const last = { index: 0, delta: {}, finish_reason: 'call' in reply ? 'tool_calls' : 'stop' };
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    return [
      { data: { ...chunk, choices: [first] } },
      { data: { ...chunk, choices: [last], usage } },
      { data: '[DONE]' },
    ];
  },
};

function toolCall({ tool, input }: ToolCall) {
  const invocation = { name: tool, arguments: JSON.stringify(input) };
  return { index: 0, id: newId('call'), type: 'function', function: invocation };
}
