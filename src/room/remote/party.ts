import * as z from 'zod';

export const partySchema = z.object({
  /** A `visitor` is an editor window that has the room of another folder open for one task. */
  kind: z.enum(['server', 'window', 'command', 'visitor']),
  pid: z.int(),
});

/** A process that has a room open, as its holder or as a client of the holder. */
export type Party = z.infer<typeof partySchema>;

const NAMES: Record<Party['kind'], string> = {
  server: '"quipu serve"',
  window: 'an editor window',
  command: 'a quipu command',
  visitor: 'the editor window of another folder',
};

export function describeParty({ kind, pid }: Party): string {
  return `${NAMES[kind]} (process ${pid})`;
}

/** Whether it stays until the owner ends it, so that agents which it starts can run on. */
export function isResident({ kind }: Party): boolean {
  return kind === 'server' || kind === 'window';
}
