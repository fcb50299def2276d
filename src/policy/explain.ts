import path from 'node:path';
import type { Call } from '../ledger/call';
import type { Explanation } from './finding';
import { patternToolNamed } from './rule';
import { classifyFrom, type Standpoints } from './standpoints';
import type { Surroundings } from './surroundings';

export class CallSyntaxError extends Error {}

/** Judges a call that a person wrote as `Tool(argument)`, exactly as an agent's would be. */
export async function explain(text: string, standpoints: Standpoints): Promise<Explanation> {
  const [{ policy, surroundings }] = standpoints;
  const decision = await classifyFrom(standpoints, parseCall(text, surroundings));
  return { ...decision, problems: policy.problems };
}

function parseCall(text: string, { folder, home }: Surroundings): Call {
  const [, name, argument = ''] = /^([\w.-]+)\s*(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  const tool = name && patternToolNamed(name);
  if (name === undefined || (tool && argument.trim() === '')) {
    throw new CallSyntaxError(
      `"${text}" is not a call. Write one as Bash(npm test), Read(.env), Edit(src/app.ts), ` +
        'Search(src), WebFetch(https://example.com) or mcp__server__tool.',
    );
  }
  const given = argument.trim().replace(/^~(?=[\\/]|$)/, () => home);
  // Not `resolve`, which would take out a `..` before the link in front of it is followed.
  const paths = [path.isAbsolute(given) ? given : `${folder}${path.sep}${given}`];
  switch (tool) {
    case 'Bash':
      return { kind: 'shell', command: argument };
    case 'Read':
      return /^(search|grep)$/i.test(name)
        ? { kind: 'search', paths, pattern: '' }
        : { kind: 'read', paths };
    case 'Edit':
      return { kind: 'edit', paths, diffs: [] };
    case 'WebFetch':
      return { kind: 'fetch', url: argument.trim().replace(/^domain:|^(?!\w+:\/\/)/, 'https://') };
    default:
      return { kind: 'other', name, input: argument };
  }
}
