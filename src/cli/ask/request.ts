import { exact, indent } from '../../common/text';
import type { Call } from '../../ledger/call';
import { describeCall, nameCall, shorten } from '../../ledger/call-name';
import { diffText } from '../../ledger/diff-text';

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
  const diffs = call.kind === 'edit' ? call.diffs.map((diff) => diffText(diff, folder)) : [];
  return [describeCall(call, folder), ...diffs].join('\n');
}
