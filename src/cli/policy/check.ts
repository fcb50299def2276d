import { exactLine } from '../../common/text';
import { CallSyntaxError } from '../../policy/explain';
import type { Finding } from '../../policy/finding';
import { explainWithoutRoom } from '../../room/permissions/explain';
import { refuseOperands, UsageError, type Invocation } from '../command';
import { Settings } from '../settings';

export async function check(invocation: Invocation): Promise<void> {
  const { output, log } = invocation;
  const [call, ...rest] = invocation.operands;
  if (call === undefined) {
    throw new UsageError("A call is needed, as in: quipu policy check 'Bash(npm test)'");
  }
  refuseOperands(rest);
  const { roomOptions } = new Settings(invocation);
  const explanation = await explainWithoutRoom(call, roomOptions).catch((error: unknown) => {
    throw error instanceof CallSyntaxError ? new UsageError(error.message) : error;
  });

  const { verdict, rule, subject, findings, advice, problems } = explanation;
  output.line(verdict);
  output.line(exactLine(rule));
  if (findings.length > 1 || subject !== call.trim()) {
    findings.forEach((finding) => output.line(describe(finding)));
  }
  if (advice) {
    output.line(exactLine(advice));
  }
  problems.forEach((problem) => log.warn(problem));
}

function describe({ verdict, subject, rule }: Finding): string {
  return exactLine(`  ${verdict.padEnd(5)}  ${subject}  ← ${rule}`);
}
