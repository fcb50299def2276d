import type { ReactNode } from 'react';
import { describePlace, type FilePlace } from '../shared/file-place';
import { visibleText } from '../shared/visible-text';
import { request } from '../state/panel';
import { currentScope } from './current-scope';

/** A button, since the editor itself acts on a click on any link that has an address. */
export function FileLink({
  place,
  children,
}: {
  place: FilePlace;
  children: ReactNode;
}): ReactNode {
  return (
    <button
      type="button"
      className="file-link"
      title={`Open ${visibleText(describePlace(place))}`}
      onClick={() => request({ type: 'openFile', scope: currentScope(), ...place })}
    >
      {children}
    </button>
  );
}
