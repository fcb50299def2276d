import * as z from 'zod';
import type { Field, Question } from '../../ledger/question';
import { optional } from './lenient';

export interface Form {
  question: Question;
  /** The call that is asking, if the agent says. */
  toolCallId?: string;
}

type Choices = Extract<Field, { type: 'choice' }>['choices'];

const text = optional(z.string());
const bound = optional(z.number());
const words = z.object({ title: text, description: text });

const titledSchema = z
  .array(words.extend({ const: z.string() }))
  .transform((options): Choices =>
    options.map(({ const: value, title = value, description }) => ({ value, title, description })),
  );

/** JSON Schema has three ways to list choices, and MCP servers have an older one for titles. */
const listing = z.object({
  oneOf: titledSchema.nullish(),
  anyOf: titledSchema.nullish(),
  enum: z.array(z.string()).nullish(),
  enumNames: optional(z.array(z.string())),
});

const propertySchema = z.discriminatedUnion('type', [
  words.extend({
    type: z.literal('string'),
    ...listing.shape,
    minLength: bound,
    maxLength: bound,
    default: text,
  }),
  words.extend({
    type: z.enum(['number', 'integer']),
    minimum: bound,
    maximum: bound,
    default: bound,
  }),
  words.extend({ type: z.literal('boolean'), default: optional(z.boolean()) }),
  words.extend({
    type: z.literal('array'),
    items: listing.refine((items) => choicesOf(items).length > 0, 'A list needs choices'),
    minItems: bound,
    maxItems: bound,
    default: optional(z.array(z.string())),
  }),
]);

const requestSchema = z.object({
  mode: z.literal('form').optional(),
  message: z.string(),
  toolCallId: text,
  requestedSchema: z.object({
    properties: z.record(z.string(), z.unknown()).nullish(),
    required: optional(z.array(z.string())),
  }),
});

/**
 * The form of an `elicitation/create`. A field that cannot be shown is left out if the agent can
 * do without it. Throws, with the reason, if the form cannot be answered.
 */
export function formOf(params: unknown): Form {
  const request = requestSchema.safeParse(params);
  if (!request.success) {
    throw new Error(z.prettifyError(request.error));
  }
  const { message, requestedSchema, toolCallId } = request.data;
  const properties = Object.entries(requestedSchema.properties ?? {});
  const fields = properties.flatMap(([name, definition]) => {
    const isRequired = requestedSchema.required?.includes(name) ?? false;
    const property = propertySchema.safeParse(definition);
    if (!property.success && isRequired) {
      throw new Error(`Its field "${name}" cannot be shown: ${z.prettifyError(property.error)}`);
    }
    return property.success ? [fieldOf(name, isRequired, property.data)] : [];
  });
  if (fields.length === 0 && properties.length > 0) {
    throw new Error('None of its fields can be shown.');
  }
  return { question: { message, fields }, toolCallId };
}

function fieldOf(
  name: string,
  isRequired: boolean,
  property: z.infer<typeof propertySchema>,
): Field {
  const { title = name, description } = property;
  const common = { name, title, description, isRequired };
  switch (property.type) {
    case 'string': {
      const { minLength: least, maxLength: most, default: initial } = property;
      const choices = choicesOf(property);
      return choices.length > 0
        ? { ...common, type: 'choice', choices, initial: offered(choices, [initial])[0] }
        : { ...common, type: 'text', least, most, initial };
    }
    case 'number':
    case 'integer': {
      const { type, minimum: least, maximum: most, default: initial } = property;
      return { ...common, type, least, most, initial };
    }
    case 'boolean':
      return { ...common, type: 'boolean', initial: property.default };
    case 'array': {
      const { minItems: least, maxItems: most } = property;
      const choices = choicesOf(property.items);
      const initial = property.default && offered(choices, property.default);
      return { ...common, type: 'choices', choices, least, most, initial };
    }
  }
}

function choicesOf({ oneOf, anyOf, enum: values, enumNames }: z.infer<typeof listing>): Choices {
  const plain = values?.map((value, index) => ({ value, title: enumNames?.[index] ?? value }));
  return oneOf ?? anyOf ?? plain ?? [];
}

/** A default that is not on offer would make the untouched form invalid. */
function offered(choices: Choices, wanted: (string | undefined)[]): string[] {
  return choices.map(({ value }) => value).filter((value) => wanted.includes(value));
}
