import type { Call } from '../../ledger/call';
import type { Files } from '../files';
import type { Finding } from '../finding';
import { locate } from './command';
import { fragmentsOf } from './fragments';
import { Report } from './report';
import { judgeInvocation } from './rules/judge-invocation';
import type { Scope } from './scope';
import type { ShellParser } from './syntax';
import { Walk } from './walk';

type ShellCall = Extract<Call, { kind: 'shell' }>;

/** One finding for each command of a line, and for each file that matters. */
export async function judgeShell(call: ShellCall, files: Files): Promise<Finding[]> {
  const { surroundings } = files;
  let parse: ShellParser;
  try {
    parse = await surroundings.shellParser();
  } catch (error) {
    // Without the grammar nothing denied could be recognised, so the owner is not asked either.
    const rule = error instanceof Error ? error.message : String(error);
    return [{ verdict: 'deny', subject: `Bash(${call.command})`, rule }];
  }

  const cwd = call.cwd === undefined ? surroundings.folder : locate(surroundings.folder, call.cwd);
  const scope: Scope = { cwd, variables: new Map() };
  const report = new Report(files);
  if (call.shell === undefined) {
    await new Walk(parse, report).line(call.command, scope);
  } else {
    report.addObscure(call.command, `a line for ${call.shell}`);
  }
  if (report.isObscure) {
    report.add(...(await denialsInFragments(call, scope, parse, files)));
  }
  if (report.findings.length === 0) {
    const nothing = { assignments: [], identity: '', names: [], args: [] };
    report.add(...judgeInvocation(nothing, call.command, 'read-only', files));
  }
  const place = call.cwd === undefined ? undefined : files.judge('Read', cwd);
  report.add(place?.verdict === 'allow' ? undefined : place);
  return report.findings;
}

async function denialsInFragments(
  { command, shell }: ShellCall,
  scope: Scope,
  parse: ShellParser,
  files: Files,
): Promise<Finding[]> {
  const report = new Report(files);
  const walk = new Walk(parse, report);
  for (const fragment of fragmentsOf(shell ? command.replaceAll('\\', '/') : command)) {
    await walk.line(fragment, scope);
  }
  return report.findings.filter(({ verdict }) => verdict === 'deny');
}
