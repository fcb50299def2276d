import { find } from './find';
import { git } from './git';
import type { Program } from './program';
import { READERS } from './readers';
import { restrictRewritten } from './rewriters';
import { SEARCHERS } from './searchers';
import { jq, sed } from './text-tools';
import { WRITERS } from './writers';

const PROGRAMS = new Map(
  Object.entries<Program>({ ...READERS, ...SEARCHERS, ...WRITERS, find, git, jq, sed }),
);

const INTERPRETERS =
  /^(node|deno|bun|tsx|python[\d.]*|ruby|perl|php|lua|[gmn]?awk|pwsh|powershell|cmd|fish)$/;

export function programNamed(name: string): Program {
  return PROGRAMS.get(name) ?? unknownProgram(name);
}

function unknownProgram(name: string): Program {
  return (args, { operands, input }) => {
    // Code can hide a name in any number of ways. This catches the agent that did not try to.
    if (INTERPRETERS.test(name)) {
      (input ? [...args, input] : args).forEach((word) => operands.scan(word));
    }
    args.forEach((word) => operands.mention(word));
    restrictRewritten(name, args, operands);
    return false;
  };
}
