import { useState, type ReactNode } from 'react';
import { Conflicts } from '../conflicts/conflicts';
import { FindBar } from '../find/find-bar';
import { Finder } from '../find/finder';
import { Announcer } from '../list/announcer';
import { Reader } from '../list/reader';
import type { ConversationScreen } from '../protocol';
import { errorStore } from '../state/panel';
import { useStore } from '../state/store';
import { Cautions } from './cautions';
import { Composer } from './composer';
import { Icon, IconButton } from './controls';
import { ReadOnlyNote } from './read-only-note';
import { RowList } from './row-list';
import { HeldMessages, RemovedAgent } from './team-notes';
import { Watches } from './watches';

export function Conversation({ screen }: { screen: ConversationScreen }): ReactNode {
  const [reader] = useState(() => new Reader(screen.conversation.scope));
  const [finder] = useState(() => new Finder(reader));
  return (
    <main className="conversation">
      <FindBar finder={finder} />
      <RowList screen={screen} reader={reader} finder={finder} />
      <Announcer screen={screen} />
      <Conflicts screen={screen} />
      <Cautions screen={screen} />
      <Problems trouble={screen.trouble} />
      <HeldMessages screen={screen} />
      <Watches screen={screen} />
      <Foot screen={screen} onSend={reader.viewport.follow} />
    </main>
  );
}

/** The composer, or why there is none. */
function Foot({ screen, onSend }: { screen: ConversationScreen; onSend: () => void }): ReactNode {
  if (screen.host?.whyReadOnly !== undefined) {
    return <ReadOnlyNote screen={screen} host={screen.host} />;
  }
  return screen.isRemoved ? (
    <RemovedAgent screen={screen} />
  ) : (
    <Composer screen={screen} onSend={onSend} />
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
