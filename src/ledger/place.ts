import * as z from 'zod';

/** Where the owner was when they gave a command. */
export const placeSchema = z.enum(['panel', 'notification', 'terminal', 'discord']);
