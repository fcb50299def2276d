import * as z from 'zod';

const choices = z.array(
  z.object({ value: z.string(), title: z.string(), description: z.string().optional() }),
);
const common = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string().optional(),
  isRequired: z.boolean(),
});
/** Of a text's length, of a number, or of how many are chosen. */
const bounded = common.extend({ least: z.number().optional(), most: z.number().optional() });

const fieldSchema = z.discriminatedUnion('type', [
  bounded.extend({ type: z.literal('text'), initial: z.string().optional() }),
  bounded.extend({ type: z.enum(['number', 'integer']), initial: z.number().optional() }),
  common.extend({ type: z.literal('boolean'), initial: z.boolean().optional() }),
  common.extend({ type: z.literal('choice'), choices, initial: z.string().optional() }),
  bounded.extend({ type: z.literal('choices'), choices, initial: z.array(z.string()).optional() }),
]);

/** A form that an agent puts to the owner. All its texts are the agent's, and plain. */
export const questionSchema = z.object({ message: z.string(), fields: z.array(fieldSchema) });

/** By the name of the field. One that was left empty is absent. */
export const valuesSchema = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]),
);

export type Field = z.infer<typeof fieldSchema>;
export type Question = z.infer<typeof questionSchema>;
export type Values = z.infer<typeof valuesSchema>;
