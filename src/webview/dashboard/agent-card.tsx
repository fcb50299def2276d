import { useId, useRef, useState, type ReactNode } from 'react';
import { counted } from '../../common/counted';
import type { Uncommitted } from '../../room/uncommitted';
import { Button, Icon } from '../components/controls';
import type { Card, CardRequest } from '../protocol/dashboard';
import { PRESENCE_WORDS } from './arrange';
import { attempt, post } from './host';
import { QuickPrompt } from './quick-prompt';

export function AgentCard({ card }: { card: Card }): ReactNode {
  const { address, name, avatar, presence, folder, uncommitted, queued, held } = card;
  const kind = [card.type, card.persona].filter(Boolean).join(' · ');
  const news = card.obstacle ?? card.request ?? card.status;
  const nameId = useId();
  const nameButton = useRef<HTMLButtonElement>(null);
  const [failure, setFailure] = useState<string>();

  async function succeeds(request: CardRequest): Promise<boolean> {
    setFailure(undefined);
    const cause = await attempt(request);
    if (cause !== undefined) {
      setFailure(cause);
    }
    return cause === undefined;
  }

  function continueDelivery(): void {
    // The button is about to go, and would take the keyboard's place with it.
    nameButton.current?.focus();
    void succeeds({ type: 'continueDelivery', address });
  }

  return (
    <article className={`agent ${presence}`} aria-labelledby={nameId}>
      <div className="identity">
        <span className="avatar" aria-hidden>
          {avatar ?? <Icon name={card.isShell ? 'terminal' : 'hubot'} />}
        </span>
        <div className="grow">
          <h2 id={nameId}>
            <button
              ref={nameButton}
              type="button"
              className="clipped"
              title={`Open ${name}`}
              onClick={() => post({ type: 'openAgent', address })}
            >
              {name}
            </button>
          </h2>
          <p className="muted small clipped" title={kind}>
            {kind}
          </p>
        </div>
        <span className={`presence small ${presence}`}>
          <span key={presence} className="dot" />
          {PRESENCE_WORDS[presence]}
        </span>
      </div>
      <p className={card.obstacle ? 'news failure' : 'news'} title={news}>
        {news}
      </p>
      <p className="place muted small">
        <Icon name="folder" />
        <span className="grow clipped" title={folder.path}>
          {folder.label}
        </span>
        {uncommitted && <Changes {...uncommitted} />}
      </p>
      {!card.isShell && (
        <QuickPrompt card={card} send={(text) => succeeds({ type: 'prompt', address, text })} />
      )}
      <div className="notes small" aria-live="polite">
        {queued > 0 && (
          <p className="line muted">
            <Icon name="list-ordered" />
            {counted(queued, 'message')} queued
          </p>
        )}
        {held > 0 && (
          <p className="held">
            <span className="line grow">
              <Icon name="debug-pause" />
              The loop guard holds {counted(held, 'message')}
            </span>
            <Button onClick={continueDelivery}>Continue</Button>
          </p>
        )}
      </div>
      {failure !== undefined && (
        <p className="line small failure" role="alert">
          <Icon name="error" />
          {failure}
        </p>
      )}
    </article>
  );
}

function Changes({ files, added, removed }: Uncommitted): ReactNode {
  return (
    <span className="changes" title="Uncommitted changes in this folder">
      {files === 0 ? 'No changes' : counted(files, 'file')}
      {added > 0 && <span className="added"> +{added}</span>}
      {removed > 0 && <span className="removed"> −{removed}</span>}
    </span>
  );
}
