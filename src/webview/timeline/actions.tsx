import { useState, type ReactNode } from 'react';
import { messageOf } from '../../common/errors';
import type { RecordAnswer } from '../../room/timeline/views';
import { Button } from '../components/controls';
import type { TimelineRequest } from '../protocol/timeline';
import { visibleText } from '../shared/visible-text';
import { ask } from './host';

interface Props {
  room: string;
  answer: RecordAnswer;
  /** Absent if the list has the record. */
  onReveal: (() => void) | undefined;
}

/** What can be done with a record, each only where it applies. */
export function Actions({ room, answer, onReveal }: Props): ReactNode {
  const { record, row, files, edit } = answer;
  const { hash, marks } = record;
  const [outcome, setOutcome] = useState<{ text: string; isFailure?: boolean }>();

  function action(label: string, request: TimelineRequest, confirmation = ''): ReactNode {
    const perform = (): void => {
      ask(request).then(
        () => setOutcome({ text: confirmation }),
        (error: unknown) => setOutcome({ text: messageOf(error), isFailure: true }),
      );
    };
    return (
      <Button key={label} onClick={perform}>
        {label}
      </Button>
    );
  }

  return (
    <>
      <div className="actions">
        {onReveal && <Button onClick={onReveal}>Show in Timeline</Button>}
        {row && action('Show in Conversation', { type: 'showRow', room, ...row })}
        {edit && action('Show Diff', { type: 'showEdit', room, ...edit })}
        {files.map((path) => action(`Open ${visibleText(path)}`, { type: 'openFile', room, path }))}
        {action('Copy Hash', { type: 'copy', text: hash }, `Copied ${hash}`)}
        {!marks.some(({ name }) => name === 'erased') &&
          action('Erase...', { type: 'erase', room, hash })}
      </div>
      <p className={outcome?.isFailure ? 'fault' : 'quiet'} aria-live="polite">
        {outcome?.text}
      </p>
    </>
  );
}
