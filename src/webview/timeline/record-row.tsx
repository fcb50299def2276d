import { memo, type ReactNode } from 'react';
import type { Mark, TimelineItem } from '../../room/timeline/views';
import { Icon } from '../components/controls';
import { classes, rowIdOf } from './markup';
import { Sentence } from './sentence';
import { clockOf, dayOf, isVoid, KIND_LOOKS, spoken } from './words';

interface Props {
  item: TimelineItem;
  /** The row above, so that a day and a conversation are named only where they change. */
  previous: TimelineItem | undefined;
  fates: Mark[] | undefined;
  tint: string | undefined;
  sought: string;
  isSelected: boolean;
  onChoose: (item: TimelineItem) => void;
}

export const RecordRow = memo(function RecordRow(props: Props): ReactNode {
  const { item, previous, fates = [], tint, sought, isSelected, onChoose } = props;
  const marks = [...fates, ...item.marks];
  const day = dayOf(item.time);
  const isNewDay = !previous || dayOf(previous.time) !== day;
  const isNewConversation = isNewDay || previous.conversation?.scope !== item.conversation?.scope;
  const title = isNewConversation ? item.conversation?.title : undefined;
  const isMinor = item.isBookkeeping || item.kind === 'turn';
  return (
    <>
      {isNewDay && (
        <div className="day" aria-hidden>
          {day}
        </div>
      )}
      <div
        id={rowIdOf(item.hash)}
        className={classes('record', item.kind, tint, isMinor && 'minor', isVoid(marks) && 'void')}
        role="option"
        aria-selected={isSelected}
        aria-setsize={-1}
        onClick={() => onChoose(item)}
      >
        <span className="spoken">{spoken(item, marks)}</span>
        <Icon name={KIND_LOOKS[item.kind].icon} />
        <Sentence record={item} marks={marks} sought={sought} aria-hidden />
        <span className="conversation" title={title} aria-hidden>
          {title}
        </span>
        <time aria-hidden>{clockOf(item.time)}</time>
      </div>
    </>
  );
});
