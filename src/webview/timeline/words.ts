import type { Kind } from '../../room/timeline/kinds';
import type { Mark, ToldRecord } from '../../room/timeline/views';

export const KIND_LOOKS: Record<Kind, { label: string; icon: string }> = {
  message: { label: 'Messages', icon: 'comment' },
  reply: { label: 'Replies', icon: 'sparkle' },
  call: { label: 'Calls and commands', icon: 'tools' },
  permission: { label: 'Permissions', icon: 'shield' },
  file: { label: 'Files', icon: 'diff' },
  turn: { label: 'Turns and sessions', icon: 'circle-small' },
  rewind: { label: 'Rewinds and checkpoints', icon: 'history' },
  knowledge: { label: 'Knowledge', icon: 'note' },
  watch: { label: 'Watches', icon: 'eye' },
  team: { label: 'Team', icon: 'organization' },
  rig: { label: 'Rig', icon: 'server-process' },
  other: { label: 'Other', icon: 'archive' },
};

const VOIDING: Mark['name'][] = ['rewound', 'superseded'];

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const MOMENT = new Intl.DateTimeFormat(undefined, {
  dateStyle: 'medium',
  timeStyle: 'medium',
  hourCycle: 'h23',
});

export const dayOf = (time: number): string => format(DAY, time);
export const clockOf = (time: number): string => format(CLOCK, time);
export const momentOf = (time: number): string => format(MOMENT, time);

/** Whether nothing of it stands any more. */
export function isVoid(marks: Mark[]): boolean {
  return marks.some(({ name }) => VOIDING.includes(name));
}

/** What a screen reader says for a row, which also has what the eye takes from the rows above. */
export function spoken(record: ToldRecord, marks: Mark[]): string {
  const { name, deed, quote, conversation, time } = record;
  return [
    ...marks.map((mark) => (mark.detail ? `${mark.name}: ${mark.detail}` : mark.name)),
    `${name} ${deed || 'says'}${quote && `: ${quote}`}`,
    ...(conversation ? [`in ${conversation.title}`] : []),
    momentOf(time),
  ].join(', ');
}

/** A record from elsewhere may have any number for its time. */
function format(style: Intl.DateTimeFormat, time: number): string {
  return Number.isNaN(new Date(time).getTime()) ? 'No date' : style.format(time);
}
