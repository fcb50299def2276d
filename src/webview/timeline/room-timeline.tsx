import { useCallback, useEffect, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { positionOf, type Position } from '../../ledger/folds/order';
import type { TimelineFilter } from '../../room/timeline/commands';
import type { Participant } from '../../room/timeline/views';
import { PartBoundary } from '../components/boundary';
import { isComposing } from '../components/keys';
import { Placeholder } from '../components/placeholder';
import { Details, DETAILS_ID } from './details';
import { Filters, isFiltering, TEXT_FILTER_ID } from './filters';
import { keep, recall, soughtStore } from './host';
import { LIST_ID } from './markup';
import { RecordList } from './record-list';
import { bringIntoSight, focus } from './sight';
import { Status } from './status';
import { covers } from './stretch';
import { useFeed, type View } from './use-feed';
import { useReading } from './use-reading';

const NOBODY: Participant[] = [];

/** `picker` chooses among the window's folders. */
export function RoomTimeline({ room, picker }: { room: string; picker: ReactNode }): ReactNode {
  const [view, setView] = useState<View>(() => ({ filter: recall().filter ?? {}, at: 'end' }));
  const [selected, setSelected] = useState<Position>();
  const [hasDetails, setHasDetails] = useState(false);
  const participants =
    useReading(room, { type: 'timelineParticipants' }).result?.participants ?? NOBODY;
  const [feed, state] = useFeed(room, view);
  const { filter } = view;
  const { items } = state.stretch;

  useEffect(() => {
    const { agent, file, kind, withBookkeeping } = filter;
    keep({ room, filter: { agent, file, kind, withBookkeeping } });
  }, [room, filter]);

  useEffect(() => {
    bringIntoSight(selected?.hash, 'nearest');
  }, [selected, hasDetails]);

  useEffect(() => {
    function show(): void {
      const sought = soughtStore.get();
      if (sought?.room === room) {
        soughtStore.set(undefined);
        setView({ filter: { withBookkeeping: sought.isBookkeeping }, at: sought.record });
        setSelected(sought.record);
        setHasDetails(true);
      }
    }
    show();
    return soughtStore.subscribe(show);
  }, [room]);

  const choose = useCallback((record: Position, { takesFocus } = { takesFocus: false }) => {
    flushSync(() => {
      setSelected(positionOf(record));
      setHasDetails(true);
    });
    if (takesFocus) {
      focus(DETAILS_ID);
    }
  }, []);

  function select(record: Position | undefined): void {
    setSelected(record && positionOf(record));
    if (record && !covers(feed.state.stretch, record)) {
      feed.open(positionOf(record));
    }
  }

  /** A filter that narrows starts from the latest. One that widens stays at the selected record. */
  function changeFilter(change: TimelineFilter): void {
    setView((before) => {
      const next = { ...before.filter, ...change };
      return { filter: next, at: isFiltering(next) ? 'end' : (selected ?? 'end') };
    });
  }

  function closeDetails(): void {
    setHasDetails(false);
    focus(LIST_ID);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !isComposing(event)) {
      closeDetails();
    } else if (event.key === 'f' && (event.ctrlKey || event.metaKey) && !event.shiftKey) {
      event.preventDefault();
      focus(TEXT_FILTER_ID);
    }
  }

  const isListed = items.some(({ hash }) => hash === selected?.hash);
  const reveal = (): void => setView({ filter: { withBookkeeping: true }, at: selected ?? 'end' });
  const isEmpty = state.opening && items.length === 0 && !state.search;
  return (
    <main onKeyDown={onKeyDown}>
      <Filters filter={filter} participants={participants} onChange={changeFilter}>
        {picker}
      </Filters>
      <div className="panes">
        <RecordList
          sought={filter.text?.trim() ?? ''}
          onSelect={select}
          onChoose={choose}
          {...{ room, feed, state, participants, selected }}
        >
          {isEmpty && (isFiltering(filter) ? <NoMatch filter={filter} /> : <NothingYet />)}
        </RecordList>
        {hasDetails && selected && (
          <PartBoundary name="record" subject={selected}>
            <Details
              record={selected}
              onSelect={select}
              onReveal={isListed ? undefined : reveal}
              onClose={closeDetails}
              {...{ room, participants }}
            />
          </PartBoundary>
        )}
      </div>
      <Status feed={feed} state={state} isFiltering={isFiltering(filter)} />
    </main>
  );
}

export function NothingYet(): ReactNode {
  return (
    <Placeholder icon="history" title="Nothing has happened here yet">
      <p>What you and your agents do in this folder will show here.</p>
    </Placeholder>
  );
}

function NoMatch({ filter }: { filter: TimelineFilter }): ReactNode {
  return (
    <Placeholder icon="search" title="No record matches">
      {!filter.withBookkeeping && <p>Bookkeeping is left out, unless you tick “Every record”.</p>}
    </Placeholder>
  );
}
