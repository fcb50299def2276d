import { useEffect, useLayoutEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import type { Finder } from '../find/finder';
import { onListKey } from '../list/keys';
import { keepPlace } from '../list/places';
import type { Reader } from '../list/reader';
import { ShownItems } from '../list/shown-items';
import type { ConversationScreen } from '../protocol';
import { isScrolledUpStore } from '../state/disclosure';
import { focusStore, transcriptStore } from '../state/panel';
import { useStore } from '../state/store';
import '../styles/list.css';
import { Icon } from './controls';
import { EmptyConversation } from './empty-conversation';

interface Props {
  screen: ConversationScreen;
  reader: Reader;
  finder: Finder;
}

export function RowList({ screen, reader, finder }: Props): ReactNode {
  const { scope, viewport } = reader;
  const { approvals, questions } = screen;
  const latest = useStore(transcriptStore);
  const transcript = latest?.scope === scope ? latest : undefined;
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);

  useLayoutEffect(
    () =>
      scroller.current && content.current
        ? viewport.attach(scroller.current, content.current)
        : undefined,
    [viewport],
  );
  useLayoutEffect(() => {
    if (transcript) {
      const items = reader.items.of(transcript, { approvals, questions });
      reader.viewport.setItems(items, transcript.earlierThan);
    }
  }, [reader, transcript, approvals, questions]);
  useEffect(() => {
    isScrolledUpStore.set(viewport.place.get() !== undefined);
    return viewport.place.subscribe(() => {
      keepPlace(scope, viewport.place.get());
      isScrolledUpStore.set(viewport.place.get() !== undefined);
    });
  }, [scope, viewport]);
  useFocusTargets(reader, finder, transcript !== undefined);

  // What the reader opens stays under the pointer, instead of rising to keep the end in view.
  function onClickCapture({ target }: MouseEvent): void {
    if (target instanceof Element && target.closest('[aria-expanded="false"]')) {
      viewport.hold();
    }
  }

  const { state } = screen.conversation.agent;
  const isEmpty =
    transcript?.rows.length === 0 &&
    !screen.isRemoved &&
    (state === 'ready' || state === 'stopped');
  return (
    <div className="reading">
      <div
        ref={scroller}
        className="scroller"
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
        onKeyDown={(event) => onListKey(event, reader)}
        onClickCapture={onClickCapture}
      >
        <div ref={content} className="items">
          <ShownItems screen={screen} viewport={viewport} />
        </div>
      </div>
      {isEmpty && <EmptyConversation screen={screen} />}
      <Loading reader={reader} />
      <JumpButton screen={screen} reader={reader} />
    </div>
  );
}

function useFocusTargets(reader: Reader, finder: Finder, isLoaded: boolean): void {
  const target = useStore(focusStore);
  useEffect(() => {
    if (!isLoaded) {
      return;
    }
    switch (target?.kind) {
      case 'approval':
        void reader.showRequest(target.approval);
        break;
      case 'find':
        finder.open();
        break;
      case 'row':
        if (target.sought) {
          finder.openOn(target.sought, target);
        } else {
          void reader.showRow(target.id, target.position);
        }
        break;
      default:
        return;
    }
    focusStore.set(undefined);
  }, [target, reader, finder, isLoaded]);
}

function Loading({ reader }: Pick<Props, 'reader'>): ReactNode {
  return (
    useStore(reader.viewport.shown).length === 0 && (
      <div className="placeholder loading">
        <Icon name="loading" label="Loading messages" />
      </div>
    )
  );
}

function JumpButton({ screen, reader }: Pick<Props, 'screen' | 'reader'>): ReactNode {
  const isFollowing = useStore(reader.viewport.place) === undefined;
  const request = screen.approvals[0] ?? screen.questions[0];
  const need = screen.approvals.length > 0 ? 'Approval needed' : 'Answer needed';

  function jump({ currentTarget }: MouseEvent<HTMLElement>): void {
    // The button is about to go, and the keyboard would be left nowhere.
    currentTarget.parentElement?.querySelector<HTMLElement>('.scroller')?.focus();
    if (request) {
      void reader.showRequest(request.id);
    } else {
      reader.viewport.follow();
    }
  }

  return (
    !isFollowing && (
      <button type="button" className={`button jump ${request ? 'primary' : ''}`} onClick={jump}>
        <Icon name="arrow-down" />
        {request ? need : 'Latest'}
      </button>
    )
  );
}
