import path from 'node:path';
import { RequestError, type AuthMethod } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { SignInMethod } from '../obstacle';
import type { Program } from '../program';

const AUTH_REQUIRED = -32000;

/** How agents offered a sign-in command before ACP had the `terminal` type. */
const terminalAuthSchema = z.object({
  command: z.string(),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
});

export function isSignedOut(error: unknown): boolean {
  return error instanceof RequestError && error.code === AUTH_REQUIRED;
}

/** `program` is the agent without its gate, and `inherited` what a terminal has anyway. */
export function signInMethod(
  method: AuthMethod,
  program: Program,
  inherited: NodeJS.ProcessEnv,
): SignInMethod {
  const terminal = terminalCommand(method, program);
  return {
    id: method.id,
    name: method.name,
    description: method.description ?? undefined,
    terminal: terminal && {
      ...terminal,
      env: { ...additions(program.env, inherited), ...terminal.env },
    },
  };
}

function terminalCommand(method: AuthMethod, program: Program): SignInMethod['terminal'] {
  if ('type' in method) {
    const args = [...program.args, ...(method.args ?? [])];
    return { command: program.command, args, env: method.env ?? {} };
  }
  const offer = terminalAuthSchema.safeParse(method._meta?.['terminal-auth']).data;
  // OpenCode names itself without a path, and Quipu's copy is not on a terminal's PATH.
  return offer?.command === path.parse(program.command).name
    ? { ...offer, command: program.command }
    : offer;
}

function additions(env: NodeJS.ProcessEnv, inherited: NodeJS.ProcessEnv): Record<string, string> {
  const added = Object.entries(env).filter(
    (entry): entry is [string, string] =>
      entry[1] !== undefined && entry[1] !== inherited[entry[0]],
  );
  return Object.fromEntries(added);
}
