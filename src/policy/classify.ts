import type { Call } from '../ledger/call';
import type { Files } from './files';
import { strictest, type Decision, type Finding } from './finding';
import { refuseLinePast, TooIntricate } from './intricacy';
import { judgeByName, judgeUnclear } from './other-tools';
import type { Policy } from './policy';
import { byPreset } from './rulebook';
import { judgeSearchTool } from './search/search-tool';
import { judgeShell } from './shell/judge-shell';
import { judgeFetch } from './web';

/** As on Linux. Following the links in a longer one could take without bound. */
export const LONGEST_PATH = 4096;

/** Even the search for what is plainly denied in a line takes a second for each million. */
const LONGEST_LINE = 1_000_000;

const LINE_ADVICE = 'Use shorter and simpler commands, and write a long file in several parts.';

/** Every part of a call needs its own allow, and one denied part denies it all. */
export async function classify(call: Call, files: Files): Promise<Decision> {
  const [first = unnamed(call, files.policy), ...others] = await withinLimits(call, files);
  const findings = [first, ...others];
  const { verdict, subject, rule, advice } = strictest(first, ...others);
  const proposals = verdict === 'ask' ? proposalsFor(findings) : [];
  return { verdict, subject, rule, advice, findings, proposals };
}

/** What cannot be examined could hold something denied, so the owner is not asked. */
async function withinLimits(call: Call, files: Files): Promise<Finding[]> {
  try {
    return await examine(call, files);
  } catch (error) {
    if (error instanceof TooIntricate) {
      const advice = call.kind === 'shell' ? LINE_ADVICE : undefined;
      return [{ verdict: 'deny', subject: call.kind, rule: error.message, advice }];
    }
    throw error;
  }
}

async function examine(call: Call, files: Files): Promise<Finding[]> {
  if ('paths' in call && call.paths.some((file) => file.length > LONGEST_PATH)) {
    throw new TooIntricate(`the limit of ${LONGEST_PATH} characters for a path`);
  }
  switch (call.kind) {
    case 'shell':
      refuseLinePast(LONGEST_LINE, call.command.length, 'characters');
      return judgeShell(call, files);
    case 'read':
      return call.paths.map((file) => files.judge('Read', file));
    case 'search':
      return judgeSearchTool(call, files);
    case 'edit':
      return call.paths.map((file) => files.judge('Edit', file));
    case 'fetch':
      return judgeFetch(call.url, files);
    case 'internal': {
      const rule = 'the agent’s own bookkeeping';
      return [{ verdict: 'allow', subject: call.name, rule, isRead: true }];
    }
    case 'other':
      return call.meantAs ? judgeUnclear(call, call.meantAs, files) : [judgeByName(call, files)];
  }
}

/** A call that names nothing to judge, such as a read of no file. */
function unnamed(call: Call, policy: Policy): Finding {
  return byPreset(policy, { subject: call.kind }, 'other');
}

function proposalsFor(findings: Finding[]): string[] {
  const wanted = findings
    .filter(({ verdict }) => verdict === 'ask')
    .map(({ proposal }) => proposal);
  return wanted.every((proposal) => proposal !== undefined) ? [...new Set(wanted)] : [];
}
