import type { InheritedRow } from '../../ledger/inherited';
import { pathsIn } from '../../policy/other-tools';
import type { Workplace } from '../../policy/standpoints';
import type { RoomParts } from '../parts';
import { agentFolders } from '../team/lookup';
import { Withholding } from '../turn/withholding';
import type { PastCall } from './history';

const DENIED = '(not kept, because the rules deny this call)';
const UNCLEAR = '(not kept, because the replay does not say which files this call touched)';

export function isWithheld(row: InheritedRow): boolean {
  return row.kind === 'tool' && [DENIED, UNCLEAR].includes(row.output);
}

/**
 * Takes out of a history what the rules deny. Its calls never met the gate, so each is judged as
 * one that has run unasked is. Nothing is recorded of that, and nobody is asked.
 */
export async function withheld(
  { permissions, state, site }: RoomParts,
  workplace: Workplace,
  rows: InheritedRow[],
  signal: AbortSignal,
): Promise<InheritedRow[]> {
  const place = { folder: workplace.folder, home: permissions.userHome };
  const hides = (file: string): boolean =>
    permissions.hides(file, () => agentFolders(state, site.folder));
  const withholding = new Withholding(place, hides);

  async function fromCall(row: PastCall): Promise<PastCall> {
    const call = withholding.fromCall(row.call);
    // A replay may name a tool in a way that no rule knows, and then only its input can tell.
    if (call.kind === 'other' && pathsIn(`${call.name} ${call.input}`, place).some(hides)) {
      return { ...row, call: { ...call, input: '' }, output: DENIED, diffs: [] };
    }
    if (call.kind === 'other' && call.meantAs !== undefined) {
      return { ...row, call, output: UNCLEAR, diffs: [] };
    }
    if ((await permissions.reviewAt(row.call, workplace)).verdict === 'deny') {
      return { ...row, call, output: DENIED, diffs: [] };
    }
    const result = { ...row, status: 'completed' } as const;
    const { output, diffs } = withholding.fromResult(result, call !== row.call);
    return { ...row, call, output, diffs };
  }

  const kept: InheritedRow[] = [];
  for (const row of rows) {
    signal.throwIfAborted();
    kept.push(row.kind === 'tool' ? await fromCall(row) : row);
  }
  return kept;
}
