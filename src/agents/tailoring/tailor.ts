import type { ToolAccess } from '../contract';
import { argumentsOf, type Flag } from '../options/flag';
import type { Program } from '../program';
import type { AgentType, GateContext, TailorContext, Tailoring } from '../types/agent-type';
import { withoutProxyFor } from './proxy';

/** What sets one agent apart from others of its type. */
export interface Wishes {
  flags: Flag[];
  instructions?: string;
  tools?: ToolAccess;
}

export interface Tailored extends Omit<Tailoring, 'args' | 'env'> {
  program: Program;
}

/** The program as the owner and the room want it. The gate goes on top, and has the last word. */
export async function tailor(
  type: AgentType,
  program: Program,
  wishes: Wishes,
  place: Pick<GateContext, 'folder' | 'writeFile'>,
): Promise<Tailored> {
  const context = { ...wishes, ...place, args: program.args, env: program.env };
  const { args = [], env, ...rest } = await (type.tailor ?? passFlags)(context);
  const direct = wishes.tools && withoutProxyFor(wishes.tools.url, program.env);
  return {
    ...rest,
    program: {
      ...program,
      args: [...program.args, ...args],
      env: { ...program.env, ...env, ...direct },
    },
  };
}

function passFlags({ flags }: TailorContext): Tailoring {
  return { args: argumentsOf(flags) };
}
