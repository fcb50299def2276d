import type { ReactNode } from 'react';
import { turnOfCall } from '../../ledger/artifacts';
import type { FileChange, FileChanges } from '../../ledger/folds/rows';
import { LinkButton } from '../components/controls';
import { ExactText } from '../components/exact-text';
import { visibleText } from '../shared/visible-text';
import { chooseForRow, useRowChoice } from '../state/disclosure';
import { useMember } from '../state/member';
import { request } from '../state/panel';
import { currentScope } from './current-scope';
import { LineCounts } from './diff-view';
import { FileLink } from './file-link';

const FIRST_FILES = 5;

/** What a call did on disk, whatever the agent says of it. `call` is the id of its row. */
export function ChangedFiles({ call, changes }: { call: string; changes: FileChanges }): ReactNode {
  const member = useMember();
  const { files, count, uncertainCount, cannotUndoCount } = changes;
  const { isUnclipped } = useRowChoice(call);
  const shown = isUnclipped ? files : files.slice(0, FIRST_FILES);
  const rest = count - shown.length;
  const hasMoreHere = shown.length < files.length;
  // A member's edits are not on this disk, so there is no review of them here.
  const canShowMore = hasMoreHere || member === undefined;
  const more = `${rest.toLocaleString()} more ${rest === 1 ? 'file' : 'files'}`;

  function review(path?: string): void {
    request({ type: 'reviewChanges', scope: currentScope(), turn: turnOfCall(call), path });
  }

  return (
    <div className="changed-files">
      <ul aria-label="Changed files">
        {shown.map((file) => (
          <ChangedFile key={file.path} file={file} isAlone={count === 1} onReview={review} />
        ))}
      </ul>
      {rest > 0 && !canShowMore && <p className="small muted">{more}</p>}
      {rest > 0 && canShowMore && (
        <LinkButton
          onClick={() => (hasMoreHere ? chooseForRow(call, { isUnclipped: true }) : review())}
        >
          {more}
          {!hasMoreHere && ' in the review'}
        </LinkButton>
      )}
      {uncertainCount > 0 && (
        <p className="small muted">
          “Probably”: changed while this call ran, but something else may have done it.
        </p>
      )}
      {cannotUndoCount > 0 && member === undefined && (
        <p className="small muted">{whyNoUndo(changes)}</p>
      )}
    </div>
  );
}

interface FileProps {
  file: FileChange;
  isAlone: boolean;
  onReview: (path: string) => void;
}

function ChangedFile({ file, isAlone, onReview }: FileProps): ReactNode {
  const member = useMember();
  const { path, change, movedFrom, added, removed, isUncertain, cannotUndo } = file;
  const name = change === 'renamed' ? `${movedFrom} → ${path}` : path;
  // The lines of a rename are those of two whole files, and some files have none that are known.
  const hasCounts = change !== 'renamed' && !cannotUndo && added + removed > 0;
  return (
    <li className="line">
      <span className="grow">
        <span className="muted">{isUncertain ? `probably ${change}` : change}</span>{' '}
        {member === undefined ? (
          <button
            type="button"
            className="file-link"
            aria-label={`Review ${visibleText(name)}`}
            title={`Review ${visibleText(name)}`}
            onClick={() => onReview(path)}
          >
            <ExactText text={name} />
          </button>
        ) : (
          <FileLink place={{ path }}>
            <ExactText text={name} />
          </FileLink>
        )}
      </span>
      {hasCounts && <LineCounts added={added} removed={removed} />}
      {cannotUndo && !isAlone && member === undefined && (
        <span className="counts muted">no undo</span>
      )}
    </li>
  );
}

function whyNoUndo({ count, cannotUndoCount }: FileChanges): string {
  if (count === 1) {
    return 'Undo is unavailable: a version of it was not kept.';
  }
  return cannotUndoCount === 1
    ? 'Undo is unavailable for one file: a version of it was not kept.'
    : `Undo is unavailable for ${cannotUndoCount.toLocaleString()} files: a version of each was not kept.`;
}
