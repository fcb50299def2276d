import {
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import type { Position } from '../../ledger/folds/order';
import type { Mark, Participant } from '../../room/timeline/views';
import { PartBoundary } from '../components/boundary';
import { Button, Icon } from '../components/controls';
import type { Feed, FeedState } from './feed';
import { Graph } from './graph';
import { isMoveKey, targetOfKey } from './keys';
import { lanesOf, type Lanes } from './lanes';
import { LIST_ID, rowIdOf } from './markup';
import { RecordRow } from './record-row';
import { Scroller } from './scroller';
import { firstInSight, focus } from './sight';
import { useReading } from './use-reading';

interface Props {
  room: string;
  feed: Feed;
  state: FeedState;
  participants: Participant[];
  sought: string;
  selected: Position | undefined;
  onSelect: (record: Position | undefined) => void;
  /** Selects the record and shows its details. */
  onChoose: (record: Position, options?: { takesFocus: boolean }) => void;
  /** What stands in the place of the rows, if there are none. */
  children: ReactNode;
}

const NO_FATES: Record<string, Mark[]> = {};

export function RecordList(props: Props): ReactNode {
  const { room, feed, state, participants, sought, selected, onSelect, onChoose } = props;
  const { items } = state.stretch;
  const [isFollowing, setFollowing] = useState(true);
  /** The end that a key has jumped to, whose row is selected once it has come. */
  const jump = useRef<'start' | 'end'>(undefined);
  const lanes = useMemo(() => lanesOf(items, participants), [items, participants]);
  const hashes = items.map(({ hash }) => hash);
  const fates = useReading(room, { type: 'timelineFates', hashes }).result?.fates ?? NO_FATES;
  const current = items.find(({ hash }) => hash === selected?.hash);

  useEffect(() => {
    // A tab that the editor restores in the background must not take the keyboard.
    const takeFocus = (): void => {
      if (document.hasFocus() && document.activeElement === document.body) {
        focus(LIST_ID);
      }
    };
    takeFocus();
    window.addEventListener('focus', takeFocus);
    return () => window.removeEventListener('focus', takeFocus);
  }, []);

  const land = useEffectEvent(() => {
    if (jump.current && jump.current === state.opening?.at) {
      onSelect(state.stretch.items.at(jump.current === 'start' ? 0 : -1));
      jump.current = undefined;
    }
  });

  useEffect(() => land(), [state.opening]);

  function onKeyDown(event: KeyboardEvent): void {
    const { key, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey) {
      return;
    }
    if (key === 'Home' || key === 'End') {
      jump.current = key === 'Home' ? 'start' : 'end';
      feed.open(jump.current);
    } else if ((key === 'Enter' || key === ' ') && current) {
      onChoose(current, { takesFocus: key === 'Enter' });
    } else if (isMoveKey(key)) {
      const inSight = firstInSight(event.currentTarget)?.id;
      const start = isFollowing
        ? items.at(-1)
        : items.find(({ hash }) => rowIdOf(hash) === inSight);
      onSelect(current ? targetOfKey(key, items, current) : start);
    } else {
      return;
    }
    event.preventDefault();
  }

  const listbox = {
    id: LIST_ID,
    role: 'listbox',
    tabIndex: 0,
    'aria-busy': !state.opening,
    'aria-label': 'Records, oldest first',
    'aria-description': 'Enter asks why. Left goes to a record’s cause, and Right to its effect.',
    'aria-activedescendant': current && rowIdOf(current.hash),
    onKeyDown,
  };
  return (
    <div className="records" style={{ '--gutter': `${lanes.width}px` } as CSSProperties}>
      <LaneHeads lanes={lanes} />
      <Scroller feed={feed} state={state} onFollow={setFollowing} attributes={listbox}>
        <div className="rows">
          {items.map((item, index) => (
            <PartBoundary key={item.hash} name="record" subject={item}>
              <RecordRow
                previous={items[index - 1]}
                fates={fates[item.hash]}
                tint={lanes.byActor.get(item.actor)?.tint}
                isSelected={item === current}
                {...{ item, sought, onChoose }}
              />
            </PartBoundary>
          ))}
          <Graph {...{ items, fates, lanes, selected }} />
        </div>
      </Scroller>
      {props.children}
      {!isFollowing && (
        <div className="latest">
          <Button onClick={() => feed.open('end')}>
            <Icon name="arrow-down" /> Latest
          </Button>
        </div>
      )}
    </div>
  );
}

function LaneHeads({ lanes }: { lanes: Lanes }): ReactNode {
  return (
    <div className="lane-heads" aria-hidden>
      {[...lanes.byActor].map(([actor, { name, x, tint }]) => (
        <span
          key={actor}
          className={lanes.isRoomy ? tint : `${tint} narrow`}
          style={{ left: x }}
          title={name}
        >
          {lanes.isRoomy && Array.from(name)[0]?.toUpperCase()}
        </span>
      ))}
    </div>
  );
}
