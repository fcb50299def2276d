import type { Call } from '../../ledger/call';
import type { Files } from '../files';
import { strictest, type Finding } from '../finding';
import { byPreset, restrict } from '../rulebook';

type ShellCall = Extract<Call, { kind: 'shell' }>;

/** No line is understood yet, so none is allowed. */
export async function judgeShell(call: ShellCall, files: Files): Promise<Finding[]> {
  await files.surroundings.shellParser();
  const subject = `Bash(${call.command})`;
  const question = { tool: 'Bash', subject, matches: () => false };
  const asked: Finding = { verdict: 'ask', subject, rule: 'a line that is not understood' };
  const { policy } = files;
  return [restrict(policy, question, strictest(asked, byPreset(policy, question, 'other')))];
}
