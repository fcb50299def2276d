import type { ReactNode } from 'react';
import type { ConversationScreen } from '../protocol';
import { errorStore } from '../state/panel';
import { useStore } from '../state/store';
import { AgentStatus } from './agent-status';
import { Cautions } from './cautions';
import { Composer } from './composer';
import { Icon, IconButton } from './controls';
import { RowList } from './row-list';
import { useFollowing } from './use-following';

export function Conversation({ screen }: { screen: ConversationScreen }): ReactNode {
  const { scroller, content, isFollowing, follow, keepPlace } = useFollowing();
  const isWaiting = screen.approvals.length > 0;
  return (
    <main className="conversation">
      <div className="reading">
        <div className="scroller" ref={scroller}>
          <div className="content" ref={content}>
            <RowList screen={screen} onLoadEarlier={keepPlace} />
            <AgentStatus screen={screen} />
          </div>
        </div>
        {!isFollowing && (
          <button
            type="button"
            className={`button jump ${isWaiting ? 'primary' : ''}`}
            onClick={follow}
          >
            <Icon name="arrow-down" />
            {isWaiting ? 'Approval needed' : 'Latest'}
          </button>
        )}
      </div>
      <Cautions screen={screen} />
      <Problems trouble={screen.trouble} />
      <Composer screen={screen} onSend={follow} />
    </main>
  );
}

function Problems({ trouble }: { trouble?: string }): ReactNode {
  const error = useStore(errorStore);
  return (
    <>
      {trouble && (
        <div className="banner" role="alert">
          <Icon name="error" />
          <span>{trouble}</span>
        </div>
      )}
      {error && error !== trouble && (
        <div className="banner" role="alert">
          <Icon name="error" />
          <span>{error}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => errorStore.set(undefined)} />
        </div>
      )}
    </>
  );
}
