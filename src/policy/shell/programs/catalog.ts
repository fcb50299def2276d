import { find } from './find';
import { git } from './git';
import type { Program } from './program';
import { READERS } from './readers';
import { SEARCHERS } from './searchers';
import { jq, sed } from './text-tools';
import { WRITERS } from './writers';

const PROGRAMS = new Map(
  Object.entries<Program>({ ...READERS, ...SEARCHERS, ...WRITERS, find, git, jq, sed }),
);

const INTERPRETERS =
  /^(node|deno|bun|tsx|python[\d.]*|ruby|perl|php|lua|[gmn]?awk|pwsh|powershell|cmd|fish)$/;

export function programNamed(name: string): Program {
  return PROGRAMS.get(name) ?? (INTERPRETERS.test(name) ? interpreter : unknownProgram);
}

const unknownProgram: Program = (args, { operands }) => {
  args.forEach((word) => operands.mention(word));
  return false;
};

/** Code can hide a name in any number of ways. This catches the agent that did not try to. */
const interpreter: Program = (args, context) => {
  const code = context.input ? [...args, context.input] : args;
  code.forEach((word) => context.operands.scan(word));
  return unknownProgram(args, context);
};
