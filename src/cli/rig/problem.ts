import { exactLine } from '../../common/text';
import { shorten } from '../../ledger/call-name';
import type { Problem } from '../../room/rig/views';

/** As compilers write it, so that editors and CI link it. */
export function describeProblem({ file, line, severity, message }: Problem, root: string): string {
  return exactLine(`${shorten(file, root)}:${line}: ${severity}: ${message}`);
}
