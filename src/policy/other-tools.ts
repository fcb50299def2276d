import path from 'node:path';
import type { Call } from '../ledger/call';
import { TEAM_READS } from './defaults';
import type { Files } from './files';
import { strictest, type Finding } from './finding';
import { patternToolNamed } from './rule';
import { byPreset, foldTool, judge, restrict } from './rulebook';
import { judgeShell } from './shell/judge-shell';
import type { Surroundings } from './surroundings';
import { judgeFetch } from './web';

type OtherCall = Extract<Call, { kind: 'other' }>;

const MOST_WORDS = 2000;

/** An MCP tool, or one of the agent's own, which rules know by name alone. */
export function judgeByName({ name }: OtherCall, { policy }: Files): Finding {
  // A name in prose cannot be written as a rule, and a rule for "Read" would cover every read.
  const isNameable = /^[\w.-]+$/.test(name) && !patternToolNamed(name);
  const question = { tool: name, subject: name, matches: () => false };
  const finding = judge(policy, { ...question, proposal: isNameable ? name : undefined }, 'other');
  const isRead = TEAM_READS.some(({ tool }) => foldTool(tool) === foldTool(name));
  return isRead ? { ...finding, isRead } : finding;
}

/**
 * A command, read, edit or fetch whose input was not understood. Nothing allows it, and whatever
 * in its text looks like a denied command, file or address denies it.
 */
export async function judgeUnclear(
  call: OtherCall,
  tool: string,
  files: Files,
): Promise<Finding[]> {
  const { policy } = files;
  const question = { tool, subject: call.name, matches: () => false };
  const asked: Finding = {
    verdict: 'ask',
    subject: call.name,
    rule: 'a call that is not understood',
  };
  const byPresetAlone = byPreset(policy, question, tool === 'Read' ? 'readOutside' : 'other');
  const suspicions = [
    ...pathsIn(`${call.name} ${call.input}`, files.surroundings).flatMap((file) => [
      files.restriction('Read', file),
      tool === 'Edit' ? files.restriction('Edit', file) : undefined,
    ]),
    ...(tool === 'Bash' ? await judgeShell({ kind: 'shell', command: call.name }, files) : []),
    ...(tool === 'WebFetch'
      ? addressesIn(call.input).flatMap((url) => judgeFetch(url, files))
      : []),
  ];
  return [
    restrict(policy, question, strictest(asked, byPresetAlone)),
    ...suspicions.filter((finding): finding is Finding => finding?.verdict === 'deny'),
  ];
}

function addressesIn(text: string): string[] {
  const addresses = text.replaceAll('\\n', ' ').match(/\b[a-z]{2,10}:\/\/[^\s"'`<>,]+/gi) ?? [];
  return [...new Set(addresses)].slice(0, MOST_WORDS);
}

/** Each word of a text, as the path that it might be. */
export function pathsIn(
  text: string,
  surroundings: Pick<Surroundings, 'folder' | 'home'>,
): string[] {
  const words = text.replaceAll('\\n', ' ').match(/[^\s"'`,:;=@(){}[\]<>|]{1,4096}/g) ?? [];
  return [...new Set(words)].slice(0, MOST_WORDS).map((word) => {
    const file = word.replace(/^(~|\$HOME)(?=[\\/]|$)/, () => surroundings.home);
    // Not `resolve`, which would take out a `..` before the link in front of it is followed.
    return path.isAbsolute(file) ? file : `${surroundings.folder}${path.sep}${file}`;
  });
}
