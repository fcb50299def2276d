import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Icon, IconButton, LinkButton } from '../components/controls';
import type { ConversationScreen } from '../protocol';
import { RoomFileLink } from '../rows/room-file-link';
import { ask, runShortcut } from '../state/host';
import { attempt, focusStore } from '../state/panel';
import { Drafts } from './drafts';

/** The card of one conflict at a time. It is not in the list, so it is in sight wherever that is. */
export function Conflicts({ screen }: { screen: ConversationScreen }): ReactNode {
  const { conflicts, conflictCount, conversation } = screen;
  const [chosen, setChosen] = useState<string>();
  const [isOpen, setOpen] = useState(true);
  const card = useRef<HTMLElement>(null);
  const index = Math.max(
    0,
    conflicts.findIndex(({ id }) => id === chosen),
  );
  const conflict = conflicts[index];
  // A conflict that arrives must not take the place of the one that is being read.
  if (conflict?.id !== chosen) {
    setChosen(conflict?.id);
    setOpen(isOpen || !conflict);
  }

  useEffect(() => {
    const takeFocus = (): void => {
      const target = focusStore.get();
      if (target?.kind === 'conflict') {
        focusStore.set(undefined);
        setChosen(target.conflict);
        setOpen(true);
        card.current?.focus();
      }
    };
    takeFocus();
    return focusStore.subscribe(takeFocus);
  }, []);

  if (!conflict) {
    return null;
  }

  /** Its button is about to go. The keyboard lands where a stray key decides nothing. */
  async function take(id: string, draft: string): Promise<void> {
    card.current?.focus();
    await ask({ type: 'takeDraft', scope: conversation.scope, conflict: id, draft });
    if (conflictCount === 1 && document.hasFocus()) {
      focusStore.set({ kind: 'composer' });
    }
  }

  const turnBy = (step: number): void =>
    setChosen(conflicts.at((index + step) % conflicts.length)?.id);

  return (
    <section ref={card} tabIndex={-1} className="card attention conflict" aria-label="Conflict">
      <div className="line">
        <h3 className="line grow">
          <Icon name="git-merge" />
          <span className="grow">
            {conflict.drafts.length} drafts of{' '}
            <RoomFileLink path={conflict.path} line={conflict.line} />
          </span>
        </h3>
        <IconButton
          icon={isOpen ? 'chevron-down' : 'chevron-up'}
          label={isOpen ? 'Fold the conflict' : 'Unfold the conflict'}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
      {isOpen && (
        <Drafts
          key={conflict.id}
          scope={conversation.scope}
          conflict={conflict}
          onTake={(draft) => attempt(take(conflict.id, draft))}
        />
      )}
      {isOpen && conflictCount > 1 && (
        <div className="pager small">
          <IconButton icon="chevron-left" label="Previous conflict" onClick={() => turnBy(-1)} />
          <span role="status">
            {index + 1} of {conflictCount.toLocaleString()}
          </span>
          <IconButton icon="chevron-right" label="Next conflict" onClick={() => turnBy(1)} />
          <LinkButton onClick={() => runShortcut('resolveConflict')}>List all…</LinkButton>
        </div>
      )}
    </section>
  );
}
