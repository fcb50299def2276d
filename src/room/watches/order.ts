import * as z from 'zod';
import { messageOf } from '../../common/errors';
import { fireOnSchema, type Terms } from '../../ledger/watch-patches';

export const DEFAULT_LIFETIME_SECONDS = 3600;
export const LONGEST_LIFETIME_SECONDS = 7 * 86_400;
export const DEFAULT_FIRES = 20;
export const MOST_FIRES = 200;

/** A watch as it is asked for, by an agent's tool or by the owner's command. */
export const orderShape = {
  name: z
    .string()
    .regex(/^[\w.-]{1,40}$/, 'must be 1 to 40 letters, digits, dots, dashes or underscores')
    .describe('Such as "build". It replaces your watch of that name.'),
  command: z
    .string()
    .max(4000)
    .refine((text) => text.trim() !== '', 'must not be blank')
    .describe('A shell command, run in your folder'),
  fireOn: fireOnSchema
    .optional()
    .describe(
      'line: each line of output (the default). change: a line that differs from the last; with ' +
        'everySeconds, a run whose output does. The first counts as a change. match: a line that ' +
        'matches "pattern". exit: the end of the command.',
    ),
  pattern: z.string().max(500).optional().describe('A JavaScript regular expression, for match'),
  prompt: z.string().max(2000).optional().describe('What to do when it fires'),
  everySeconds: z
    .int()
    .min(1)
    .max(LONGEST_LIFETIME_SECONDS)
    .optional()
    .describe('Runs the command again, this long after each run'),
  once: z.boolean().optional().describe('Ends the watch at its first fire'),
  maxFires: z.int().min(1).max(MOST_FIRES).optional().describe(`Default ${DEFAULT_FIRES}`),
  lifetimeSeconds: z
    .int()
    .min(1)
    .max(LONGEST_LIFETIME_SECONDS)
    .optional()
    .describe(`Default ${DEFAULT_LIFETIME_SECONDS}`),
};

export const orderSchema = z.object(orderShape);

export type WatchOrder = z.infer<typeof orderSchema>;

/** Fills in the defaults. Throws if the parts of the order do not go together. */
export function termsOf(order: WatchOrder): Terms {
  const { name, command, everySeconds, lifetimeSeconds = DEFAULT_LIFETIME_SECONDS } = order;
  // Some models send an empty text for a field that they mean to leave out.
  const pattern = order.pattern || undefined;
  const prompt = order.prompt?.trim() || undefined;
  const { fireOn = pattern ? 'match' : 'line' } = order;
  if ((fireOn === 'match') !== (pattern !== undefined)) {
    throw new Error(
      pattern
        ? `A pattern goes only with "match", and this watch fires on "${fireOn}".`
        : 'A watch that fires on "match" needs a pattern.',
    );
  }
  const fault = pattern && faultOfPattern(pattern);
  if (fault) {
    throw new Error(fault);
  }
  if (everySeconds !== undefined && everySeconds >= lifetimeSeconds) {
    throw new Error(
      `The watch would end after ${lifetimeSeconds} seconds, before its command runs again. ` +
        'Give it a longer lifetime.',
    );
  }
  const maxFires = order.once ? 1 : (order.maxFires ?? DEFAULT_FIRES);
  return { name, command, fireOn, pattern, prompt, everySeconds, lifetimeSeconds, maxFires };
}

export function faultOfPattern(pattern: string): string | undefined {
  try {
    new RegExp(pattern);
    return undefined;
  } catch (error) {
    return `${messageOf(error)}.`;
  }
}
