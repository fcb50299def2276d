import { z } from 'zod';
import { BUILT_IN_TYPES } from '../agents/catalog';
import type { AgentServer } from '../agents/contract';
import type { RoomOptions } from './client';

type Setting = RoomOptions['setting'];

export interface AgentType {
  type: string;
  title: string;
}

const SERVERS = 'quipu.agentServers';
const DEFAULT_TYPE = 'quipu.defaultAgentType';

const serverSchema = z.object({
  command: z.string().min(1, 'expected the name or path of a program'),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});

/** The built-in types, then the user's own. */
export function agentTypes(setting: Setting): AgentType[] {
  const builtIn = Object.entries(BUILT_IN_TYPES).map(([type, { title }]) => ({ type, title }));
  const own = [...servers(setting).keys()].filter((type) => !Object.hasOwn(BUILT_IN_TYPES, type));
  return [...builtIn, ...own.map((type) => ({ type, title: type }))];
}

/** The type of that name, or the default one. */
export function findAgentType(setting: Setting, name?: string): AgentType {
  const wanted = name ?? parse(z.string(), setting(DEFAULT_TYPE) ?? 'claude', DEFAULT_TYPE);
  const types = agentTypes(setting);
  const found = types.find(({ type }) => type === wanted);
  if (!found) {
    const source = name === undefined ? ` in the setting ${DEFAULT_TYPE}` : '';
    const choices = types.map(({ type }) => type).join(', ');
    throw new Error(
      `Unknown agent type "${wanted}"${source}. Choose from ${choices}, or add it to ${SERVERS}.`,
    );
  }
  return found;
}

/** Only this type's entry is checked, so a mistake in one entry stops no other agent. */
export function agentServer(setting: Setting, name: string): AgentServer | undefined {
  const { type } = findAgentType(setting, name);
  return parse(serverSchema.optional(), servers(setting).get(type), `${SERVERS}.${type}`);
}

function servers(setting: Setting): Map<string, unknown> {
  const entries = parse(z.record(z.string(), z.unknown()), setting(SERVERS) ?? {}, SERVERS);
  return new Map(Object.entries(entries));
}

function parse<Value>(schema: z.ZodType<Value>, value: unknown, key: string): Value {
  const result = schema.safeParse(value);
  if (result.success) {
    return result.data;
  }
  const faults = result.error.issues.map(
    (issue) => `The setting ${[key, ...issue.path].join('.')} is wrong: ${issue.message}.`,
  );
  throw new Error(faults.join(' '));
}
