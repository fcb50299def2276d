import { structuredPatch } from 'diff';
import { exact, indent } from '../../common/text';
import type { Call, Diff } from '../../ledger/call';
import { describeCall, nameCall, shorten } from '../../ledger/call-name';

/** Beyond this many changed lines a diff takes too long, and both texts are shown whole. */
const MAX_EDIT_LENGTH = 2000;

/** All of a call, for the owner to judge. Every line of the agent's is behind a bar. */
export function describeRequest(call: Call, folder: string): string {
  const heading = `Approval needed: ${call.kind === 'other' ? 'a tool' : nameCall(call, folder).tool}`;
  return `${heading.replaceAll('\n', ' ')}\n${indent(exact(bodyOf(call, folder)), '  │ ')}`;
}

function bodyOf(call: Call, folder: string): string {
  if (call.kind === 'shell') {
    const isElsewhere = call.cwd !== undefined && call.cwd !== folder;
    return isElsewhere ? `(in ${shorten(call.cwd ?? '', folder)})\n${call.command}` : call.command;
  }
  const diffs = call.kind === 'edit' ? call.diffs.flatMap((diff) => diffLines(diff, folder)) : [];
  return [describeCall(call, folder), ...diffs].join('\n');
}

function diffLines({ path, oldText, newText }: Diff, folder: string): string[] {
  const name = shorten(path, folder);
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch(name, name, oldText ?? '', newText, '', '', options);
  // No line numbers: the texts may be excerpts of the file.
  const lines = patch
    ? patch.hunks.flatMap((hunk) => ['@@', ...hunk.lines])
    : [...(oldText ? [indent(oldText, '-')] : []), indent(newText, '+')];
  return [`--- ${oldText === null ? '(new file)' : name}`, `+++ ${name}`, ...lines];
}
