import { z } from 'zod';
import {
  newId,
  systemText,
  typedEvent,
  userText,
  type ModelApi,
  type ServerEvent,
  type ToolCall,
} from './api';

const bodySchema = z.object({
  instructions: z.unknown().optional(),
  text: z.looseObject({}).nullish(),
  input: z.array(z.looseObject({ type: z.string().default(''), role: z.string().optional() })),
});

/** OpenAI's Responses API, which Codex uses. */
export const responses: ModelApi = {
  route: /\/responses$/,

  read(body) {
    const { instructions, text, input } = bodySchema.parse(body);
    const history = input.flatMap((item) =>
      item.type.endsWith('_output')
        ? [{ result: JSON.stringify(item.output) }]
        : userText(item.role, item.content),
    );
    // The request for a title offers tools too, but wants JSON back.
    return { history, system: systemText(input, instructions), isAside: Boolean(text?.format) };
  },

  write(reply) {
    const id = newId('resp');
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    return [
      typedEvent('response.created', { response: { id } }),
      ...('call' in reply ? callEvents(reply.call) : textEvents(reply.text)),
      typedEvent('response.completed', { response: { id, usage } }),
    ];
  },
};

function callEvents({ tool, input }: ToolCall): ServerEvent[] {
  const ids = { id: newId('item'), call_id: newId('call') };
  const item =
    typeof input === 'string'
      ? { type: 'custom_tool_call', ...ids, name: tool, input }
      : { type: 'function_call', ...ids, name: tool, arguments: JSON.stringify(input) };
  return [typedEvent('response.output_item.done', { output_index: 0, item })];
}

function textEvents(text: string): ServerEvent[] {
  const item = { type: 'message', id: newId('item'), role: 'assistant' };
  const place = { output_index: 0, content_index: 0, item_id: item.id };
  const content = [{ type: 'output_text', text }];
  return [
    typedEvent('response.output_item.added', { ...place, item: { ...item, content: [] } }),
    typedEvent('response.output_text.delta', { ...place, delta: text }),
    typedEvent('response.output_item.done', { ...place, item: { ...item, content } }),
  ];
}
