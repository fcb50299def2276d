import type { ReactNode } from 'react';
import { ExactText } from '../components/exact-text';
import { request } from '../state/panel';
import { currentScope } from './current-scope';

/** A line of a file that the ledger names, from the room's folder. */
export function RoomFileLink({ path, line }: { path: string; line: number }): ReactNode {
  const open = (): void => request({ type: 'openRoomFile', scope: currentScope(), path, line });
  return (
    <button type="button" className="file-link" onClick={open}>
      <ExactText text={`${path}:${line}`} />
    </button>
  );
}
