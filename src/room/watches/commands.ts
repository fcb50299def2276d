import * as z from 'zod';
import { orderSchema } from './order';

const scope = z.string();

export const watchCommandSchemas = [
  /** The owner is not asked about a command of their own, but a deny rule still refuses it. */
  z.object({ type: z.literal('armWatch'), scope, order: orderSchema }),
  /** Resolves once its processes are gone. Fires that wait are dropped. */
  z.object({ type: z.literal('cancelWatch'), scope, watch: z.string() }),
] as const;

export interface WatchResults {
  armWatch: { watch: string };
}
