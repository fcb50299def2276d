import * as z from 'zod';

/** A field that can be done without: missing, null and malformed all read as undefined. */
export function optional<Value>(
  schema: z.ZodType<Value>,
): z.ZodCatch<z.ZodOptional<z.ZodType<Value>>> {
  return schema.optional().catch(undefined);
}

/** A list without the items that are malformed, or of a kind that a later ACP added. */
export function listOf<Item>(schema: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(optional(schema)).transform((items) => items.filter((item) => item !== undefined));
}
