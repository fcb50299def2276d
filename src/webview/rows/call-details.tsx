import type { ReactNode } from 'react';
import type { Call, Diff } from '../../ledger/call';
import { describeCall, shorten } from '../../ledger/call-name';
import { describeWatching } from '../../ledger/folds/watch-words';
import { ExactText } from '../components/exact-text';
import { DiffView } from './diff-view';

interface Props {
  /** The id of the call's row. */
  id: string;
  call: Call;
  diffs: Diff[];
  folder: string;
}

/** All that a call would do. */
export function CallDetails({ id, call, diffs, folder }: Props): ReactNode {
  const isToldByDiffs =
    call.kind === 'edit' &&
    diffs.length > 0 &&
    call.paths.every((path) => diffs.some((diff) => diff.path === path));
  return (
    <>
      {!isToldByDiffs && (
        <pre className={`call ${call.kind}`}>
          <ExactText text={call.kind === 'shell' ? call.command : describeCall(call, folder)} />
        </pre>
      )}
      {call.kind === 'shell' && call.cwd !== undefined && call.cwd !== folder && (
        <p>
          Runs in{' '}
          <code>
            <ExactText text={shorten(call.cwd, folder)} />
          </code>
        </p>
      )}
      {call.kind === 'shell' && call.leavesSandbox && <p>Runs outside the agent’s sandbox</p>}
      {call.kind === 'shell' && call.watch && <p>{describeWatching(call.watch)}</p>}
      {diffs.map((diff, index) => (
        <DiffView key={index} id={id} diff={diff} folder={folder} />
      ))}
    </>
  );
}
