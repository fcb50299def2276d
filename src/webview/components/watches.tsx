import type { ReactNode } from 'react';
import { describeTrigger } from '../../ledger/folds/watch-words';
import type { WatchView } from '../../room/views';
import type { ConversationScreen } from '../protocol';
import { describeProgress } from '../shared/watch-words';
import { focusStore, request } from '../state/panel';
import { Icon, IconButton } from './controls';
import { Disclosure } from './disclosure';
import { ExactText } from './exact-text';

/** What can start a turn of this conversation by itself. */
export function Watches({ screen: { watches } }: { screen: ConversationScreen }): ReactNode {
  return (
    watches.length > 0 && (
      <section className="watches" aria-label="Watches">
        <ul>
          {watches.map((watch) => (
            <Entry key={watch.id} watch={watch} />
          ))}
        </ul>
      </section>
    )
  );
}

function Entry({ watch }: { watch: WatchView }): ReactNode {
  const { id, scope, name, command, prompt, armedBy } = watch;

  function cancel(): void {
    request({ type: 'cancelWatch', scope, watch: id });
    // The button goes away with its watch.
    focusStore.set({ kind: 'composer' });
  }

  return (
    <li>
      <div className="grow">
        <Disclosure
          isOpenByDefault={false}
          summary={
            <>
              <Icon name="watch" />
              <span className="watch-title grow">
                <strong>{name}</strong> <span className="muted">{describeProgress(watch)}</span>
              </span>
            </>
          }
        >
          <pre className="call shell">
            <ExactText text={command} />
          </pre>
          <p>
            Armed by {armedBy === 'owner' ? 'you' : 'the agent'}. Fires {describeTrigger(watch)}.
          </p>
          {prompt && <p>Then: {prompt}</p>}
        </Disclosure>
      </div>
      <IconButton icon="close" label={`Cancel the watch ${name}`} onClick={cancel} />
    </li>
  );
}
