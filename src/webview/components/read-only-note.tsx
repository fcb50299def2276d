import { useEffect, useRef, type ReactNode } from 'react';
import { Outgoing } from '../composer/outgoing';
import { Queue } from '../composer/queue';
import type { ConversationScreen, Host } from '../protocol';
import { focusStore } from '../state/panel';
import { useStore } from '../state/store';
import { Icon } from './controls';

/** Takes the composer's place in a member's conversation that you cannot talk in. */
export function ReadOnlyNote({
  screen,
  host,
}: {
  screen: ConversationScreen;
  host: Host;
}): ReactNode {
  const note = useRef<HTMLElement>(null);
  const target = useStore(focusStore);
  const takeFocus = (): void => note.current?.focus();

  // Left in the store, the request would take the focus whenever a composer came to be.
  useEffect(() => {
    if (target?.kind === 'composer') {
      focusStore.set(undefined);
      note.current?.focus();
    }
  }, [target]);

  return (
    <>
      <div className="writing read-only">
        <Queue screen={screen} onDone={takeFocus} />
        <Outgoing screen={screen} host={host} onDone={takeFocus} />
      </div>
      <section ref={note} className="caution team-note quiet" aria-label="Read-only" tabIndex={-1}>
        <p className="line">
          <Icon name="lock" />
          <span className="grow">
            This is {host.name}’s conversation with {screen.agentName}, and read-only here.{' '}
            {host.whyReadOnly}
          </span>
        </p>
      </section>
    </>
  );
}
