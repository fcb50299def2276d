import type { ReactNode } from 'react';
import { headlineOf, passagesOf } from '../../ledger/folds/draft-words';
import type { DraftRow } from '../../ledger/folds/rows';
import { Icon } from '../components/controls';
import { openRow, useDisclosure, useRowChoice } from '../state/disclosure';
import { useMember } from '../state/member';
import { Passage } from './passage';
import { RoomFileLink } from './room-file-link';

const ICONS: Record<DraftRow['outcome'], string> = {
  overridden: 'sync',
  conflict: 'git-merge',
  declined: 'close',
  undone: 'discard',
  stands: 'check',
  unmerged: 'warning',
};

/** What has become of the agent's lines. Only an override is news to the owner, so it starts open. */
export function DraftNote({ row }: { row: DraftRow }): ReactNode {
  const member = useMember();
  const { id, outcome, path, line } = row;
  const [isOpen, toggle] = useDisclosure(id, outcome === 'overridden');
  const { isUnclipped = false } = useRowChoice(id);
  const title = `${headlineOf(row)} ${path}:${line}`;
  return (
    <div className={`draft-note ${outcome}`} role="note" aria-label={title}>
      <div className="tool-header line">
        <button
          type="button"
          className="tool-toggle"
          aria-label={title}
          aria-expanded={isOpen}
          onClick={toggle}
        />
        <Icon name={ICONS[outcome]} />
        <span className="grow">
          {headlineOf(row)} <RoomFileLink path={path} line={line} />
        </span>
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
      </div>
      {isOpen && (
        <div className="details">
          {passagesOf(row, member).map((passage, index) => (
            <Passage
              key={index}
              {...passage}
              ifEmpty="No lines"
              isUnclipped={isUnclipped}
              onUnclip={() => openRow(id)}
            />
          ))}
          <p className="small muted">The draft is kept in the ledger. {describeDelivery(row)}</p>
        </div>
      )}
    </div>
  );
}

function describeDelivery({ isRewound, isDelivered }: DraftRow): string {
  if (isRewound) {
    return 'The agent knows nothing of it.';
  }
  return isDelivered ? 'The agent has been told.' : 'The agent is told with its next prompt.';
}
