import { useState, type ReactNode } from 'react';
import type { DraftView } from '../../room/files/views';
import type { ConflictView } from '../../room/views';
import { Button, LinkButton } from '../components/controls';
import { Passage } from '../rows/passage';
import { DELETES_THE_LINES, writersOf } from '../shared/conflict-words';
import { request } from '../state/panel';

interface Props {
  scope: string;
  conflict: ConflictView;
  onTake: (letter: string) => void;
}

/** The drafts of a conflict, and the ways to resolve it. */
export function Drafts({ scope, conflict, onTake }: Props): ReactNode {
  const [isUnclipped, setUnclipped] = useState(false);
  const named = { scope, conflict: conflict.id };
  const compare = (draft: string): void => request({ type: 'compareDraft', ...named, draft });
  return (
    <>
      <div className="drafts" role="group" aria-label="Drafts" tabIndex={0}>
        {conflict.drafts.map((draft) => (
          <Passage
            key={draft.letter}
            caption={<Caption draft={draft} onCompare={compare} />}
            text={draft.text}
            ifEmpty={DELETES_THE_LINES}
            isUnclipped={isUnclipped}
            onUnclip={() => setUnclipped(true)}
          />
        ))}
      </div>
      <div className="actions">
        {conflict.drafts.map(({ letter }) => (
          <Button key={letter} isPrimary onClick={() => onTake(letter)}>
            Take {letter}
          </Button>
        ))}
        {conflict.canWrite && (
          <Button onClick={() => request({ type: 'writeResolution', ...named })}>
            Write my own
          </Button>
        )}
      </div>
    </>
  );
}

interface CaptionProps {
  draft: DraftView;
  onCompare: (letter: string) => void;
}

function Caption({ draft, onCompare }: CaptionProps): ReactNode {
  const { letter, hash, isShown } = draft;
  return (
    <>
      <strong className="letter" title={`Edit ${hash.slice(0, 12)}`}>
        {letter}
      </strong>
      <span className="grow">{writersOf(draft)}</span>
      {isShown ? (
        <span className="muted">in the file for now</span>
      ) : (
        <LinkButton onClick={() => onCompare(letter)}>Compare {letter}</LinkButton>
      )}
    </>
  );
}
