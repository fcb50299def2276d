import type { ReactNode } from 'react';
import { PageBoundary } from './components/boundary';
import { Button, Icon, LinkButton } from './components/controls';
import { Conversation } from './components/conversation';
import { Placeholder } from './components/placeholder';
import { runShortcut } from './state/host';
import { screenStore } from './state/panel';
import { useStore } from './state/store';

export function App(): ReactNode {
  const screen = useStore(screenStore);
  switch (screen.kind) {
    case 'conversation':
      // A boundary of its own, so that another conversation shows after this one has failed.
      return (
        <PageBoundary key={screen.conversation.scope}>
          <Conversation screen={screen} />
        </PageBoundary>
      );
    case 'opening':
      return (
        <div className="placeholder muted" role="status" aria-label="Opening">
          <Icon name="loading" />
        </div>
      );
    case 'noFolder':
      return (
        <Placeholder icon="folder-opened" title="Open a folder to begin">
          <p>Agents work in a folder, and Quipu keeps a record for each one.</p>
          <Button isPrimary onClick={() => runShortcut('openFolder')}>
            Open Folder
          </Button>
        </Placeholder>
      );
    case 'welcome':
      return (
        <Placeholder icon="comment-discussion" title="Work with an agent">
          <p>Your rules decide what it may do, and all that it does is on record.</p>
          <Button isPrimary onClick={() => runShortcut('newConversation')}>
            New Conversation
          </Button>
          <Button onClick={() => runShortcut('newConversationWith')}>Choose an Agent…</Button>
          <LinkButton onClick={() => runShortcut('tryDemo')}>
            No account? Try the demo agent
          </LinkButton>
        </Placeholder>
      );
    case 'gone':
      return screen.folder === undefined ? (
        <Placeholder icon="circle-slash" title="This conversation is gone">
          <p>Quipu has no record of it. The record may have been moved or deleted.</p>
          <Button onClick={() => runShortcut('switchConversation')}>Show Another…</Button>
        </Placeholder>
      ) : (
        <Placeholder icon="folder" title="The folder of this conversation is not open">
          <p>
            Add <code>{screen.folder}</code> to this window, and the conversation is back.
          </p>
        </Placeholder>
      );
    case 'unavailable':
      return (
        <Placeholder icon="error" title={`Cannot open the record of “${screen.folderName}”`}>
          <p role="alert">{screen.cause}</p>
          <Button isPrimary onClick={() => runShortcut('retryRoom')}>
            Retry
          </Button>
          <Button onClick={() => runShortcut('showLog')}>Show Log</Button>
        </Placeholder>
      );
  }
}
