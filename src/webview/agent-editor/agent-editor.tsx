import { useId, type KeyboardEvent, type ReactNode } from 'react';
import { Button, Icon } from '../components/controls';
import { isComposing } from '../components/keys';
import type { Progress, Review } from '../protocol/agent-editor';
import { useStore } from '../state/store';
import { NoteLine } from './fields';
import { formState, judgement, post } from './host';
import { Identity, Launch, Profile, Worktree } from './sections';

export function AgentEditor(): ReactNode {
  const state = useStore(formState);
  const judged = useStore(judgement);
  if (!state || !judged) {
    return null;
  }
  const { draft, purpose } = state;
  const { review, progress } = judged;
  const isAdding = purpose.kind !== 'edit' && purpose.kind !== 'bench';
  return (
    <main onKeyDown={submitOnEnter}>
      <div className="sheet">
        <div className="column">
          <h1>{review.title}</h1>
          <section>
            <Identity draft={draft} review={review} />
            {isAdding && <Worktree draft={draft} review={review} />}
          </section>
          <Launch draft={draft} review={review} />
          <Profile draft={draft} review={review} />
        </div>
      </div>
      <Footer review={review} progress={progress} />
    </main>
  );
}

function Footer({ review, progress }: { review: Review; progress: Progress }): ReactNode {
  const statusId = useId();
  const isSaving = progress.state === 'saving';
  return (
    <footer>
      <div className="column">
        <div role="alert">
          {progress.state === 'failed' && <NoteLine level="fault" text={progress.cause} />}
        </div>
        <div className="actions">
          {/* Not `disabled`, so that the keyboard can reach it and a screen reader says why. */}
          <button
            type="button"
            className="button primary"
            aria-disabled={isSaving || review.obstacle !== undefined}
            aria-describedby={statusId}
            onClick={() => post({ type: 'submit' })}
          >
            {review.action}
          </button>
          <Button onClick={() => post({ type: 'cancel' })}>Cancel</Button>
          <p id={statusId} role="status" className="line">
            <Icon name={isSaving ? 'loading' : review.obstacle ? 'circle-slash' : 'info'} />
            <span className="grow">
              {isSaving ? 'Saving…' : (review.obstacle ?? review.outcome)}
            </span>
          </p>
        </div>
      </div>
    </footer>
  );
}

/** The page may not submit a form, so it does by itself what Enter would do in one. */
function submitOnEnter(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, repeat } = event;
  const isOneLine = target instanceof HTMLInputElement && target.type === 'text';
  if (key === 'Enter' && !repeat && !isComposing(event) && (isOneLine || ctrlKey || metaKey)) {
    event.preventDefault();
    post({ type: 'submit' });
  }
}
