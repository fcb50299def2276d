import { z } from 'zod';
import { systemText, userText, type ModelApi } from './api';

const bodySchema = z.object({
  systemInstruction: z.unknown().optional(),
  tools: z.array(z.unknown()).default([]),
  contents: z.array(z.object({ role: z.string(), parts: z.array(z.looseObject({})) })),
});

export const google: ModelApi = {
  route: /:streamGenerateContent$/,

  read(body) {
    const { systemInstruction, tools, contents } = bodySchema.parse(body);
    const history = contents.flatMap(({ role, parts }) =>
      parts.flatMap((part) =>
        part.functionResponse ? [{ result: JSON.stringify(part) }] : userText(role, part),
      ),
    );
    return { history, system: systemText([], systemInstruction), isAside: tools.length === 0 };
  },

  write(reply) {
    const part =
      'call' in reply ? { functionCall: { name: reply.call.tool, args: reply.call.input } } : reply;
    const candidate = { index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' };
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };
    return [{ data: { candidates: [candidate], usageMetadata } }];
  },
};

const NO_LOOP = { unproductive_state_analysis: 'It is fine.', unproductive_state_confidence: 0 };

/** After 30 steps Gemini CLI asks whether it is in a loop, and asks for ever if it is refused. */
export const loopCheck = {
  route: /:generateContent$/,
  answer: {
    candidates: [
      {
        content: { role: 'model', parts: [{ text: JSON.stringify(NO_LOOP) }] },
        finishReason: 'STOP',
      },
    ],
  },
};
