import { z } from 'zod';
import { newId, systemText, typedEvent, userText, type ModelApi } from './api';

const blockSchema = z.looseObject({ type: z.string() });
const bodySchema = z.object({
  system: z.unknown().optional(),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(
    z.object({ role: z.string(), content: z.union([z.string(), z.array(blockSchema)]) }),
  ),
});

export const anthropic: ModelApi = {
  route: /\/messages$/,

  read(body) {
    const { system, tools, messages } = bodySchema.parse(body);
    const history = messages.flatMap(({ role, content }) =>
      [content]
        .flat()
        .flatMap((block) =>
          typeof block !== 'string' && block.type === 'tool_result'
            ? [{ result: JSON.stringify(block) }]
            : userText(role, block),
        ),
    );
    return { history, system: systemText(messages, system), isAside: tools.length === 0 };
  },

  write(reply) {
    const step =
      'call' in reply
        ? {
            block: { type: 'tool_use', id: newId('toolu'), name: reply.call.tool, input: {} },
            delta: { type: 'input_json_delta', partial_json: JSON.stringify(reply.call.input) },
            reason: 'tool_use',
          }
        : {
            block: { type: 'text', text: '' },
            delta: { type: 'text_delta', text: reply.text },
            reason: 'end_turn',
          };
    const usage = { input_tokens: 100, output_tokens: 10 };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model: 'scripted' };
    return [
      typedEvent('message_start', { message: { ...message, content: [], usage } }),
      typedEvent('content_block_start', { index: 0, content_block: step.block }),
      typedEvent('content_block_delta', { index: 0, delta: step.delta }),
      typedEvent('content_block_stop', { index: 0 }),
      typedEvent('message_delta', { delta: { stop_reason: step.reason }, usage }),
      typedEvent('message_stop'),
    ];
  },
};
