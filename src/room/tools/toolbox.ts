import * as z from 'zod';
import type { ToolUse } from '../turn/own-tools';
import type { WholeRoom } from '../whole-room';
import { CREATING } from './creating';
import { EXPLAINING } from './explaining';
import { NOTING } from './noting';
import { SHOWING } from './showing';
import { TALKING } from './talking';
import { WATCHING } from './watching';

const TOOLS = new Map(
  Object.entries({ ...TALKING, ...SHOWING, ...CREATING, ...WATCHING, ...NOTING, ...EXPLAINING }),
);

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
}

export function listTools(): ToolListing[] {
  return [...TOOLS].map(([name, { description, input }]) => {
    // Not every vendor's model API takes the `$schema` keyword.
    const inputSchema = { ...z.toJSONSchema(input), $schema: undefined, type: 'object' as const };
    return { name, description, inputSchema };
  });
}

/** Runs a tool for the agent of a conversation. Rejects with words for that agent. */
export async function callTool(room: WholeRoom, scope: string, use: ToolUse): Promise<string> {
  const { turn, agent } = room.conversations.get(scope);
  const run = TOOLS.get(use.name)?.prepare(use.input);
  if (!run) {
    throw new Error(`There is no tool "${use.name}". Choose from ${[...TOOLS.keys()].join(', ')}.`);
  }
  if (!turn || turn.signal.aborted) {
    throw new Error('Quipu allows calls only during a turn.');
  }
  return turn.tools.run(use, (cause) => run({ room, agent, turn, cause, signal: use.signal }));
}
