import path from 'node:path';
import type { Knot, Profile } from '../format/definitions';
import { tieOffFile } from '../output/layout';
import { lastSections } from '../output/tie-off';
import type { RigParts } from '../parts';
import type { Task } from '../queue';
import { subscribersOf } from './events';

const HISTORY_SECTIONS = 5;
const MOST_PENDING = 20;

const DELETED =
  'This strand has been deleted, so it is not attached. If other files still refer to it, git ' +
  'history can tell you what it held, and help you to mend them.';

const FORMAT = [
  'End your reply with one block like this for each event that has happened. Mentioning an event ' +
    'in prose does not send it. If none has happened, write one block with "event: None".',
  [
    '```markdown',
    '---',
    'event: <EventId>',
    'description: <what happened, in one line>',
    'timestamp: <the time now, in ISO 8601>',
    '---',
    '<anything else that its reader should know>',
    '```',
  ].join('\n'),
].join('\n\n');

export function promptFor(
  { definition, queue }: RigParts,
  { profile, knot, task }: { profile: Profile; knot: Knot; task: Task },
): string {
  const rig = definition();
  const subscribers = subscribersOf(rig, knot);
  const others = queue.entries.filter(({ file }) => file !== task.file);
  return [
    profile.prompt,
    pendingEvents(subscribers, others),
    subscribers.length > 0 && eventInstructions(subscribers),
    knot.prompt,
    task.kind === 'Deleted' && deletionNotice(tieOffFile(rig.folder, knot), task.file),
    `**${knot.id}** triggered by **${task.kind}** on **${task.file}**`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** For a reply that has no block. */
export function eventReminder(subscribers: Knot[]): string {
  const opening = 'Your reply had no event block. Do no more work, and only answer with one.';
  return `${opening}\n\n${eventInstructions(subscribers)}`;
}

export function resumed(prompt: string, times: number): string {
  return prompt + '\n\nplease continue'.repeat(times);
}

function eventInstructions(subscribers: Knot[]): string {
  const lines = subscribers.flatMap(({ event }) =>
    event ? [`- \`${event.id}\``, event.description].filter(Boolean).join(': ') : [],
  );
  const list = [...new Set(lines)].join('\n');
  return `## Agent Events\n\nOther knots wait for these events of yours:\n\n${list}\n\n${FORMAT}`;
}

function pendingEvents(subscribers: Knot[], queued: Task[]): string | undefined {
  const lines = queued.flatMap(({ loom, knot, file }) => {
    const event = subscribers.find((each) => each.loom === loom && each.id === knot)?.event;
    return event ? `- ${event.id}, for ${knot}: ${file}` : [];
  });
  if (lines.length === 0) {
    return undefined;
  }
  const list = lines.slice(-MOST_PENDING).join('\n');
  return `## Pending Events\n\nYou have sent these, and they are still queued. Do not send them again.\n\n${list}`;
}

function deletionNotice(tieOff: string, strand: string): string {
  const history = lastSections(tieOff, strand, HISTORY_SECTIONS);
  const caption = `Strand: ${path.basename(strand)}\nThe latest sections of your tie-off about it:`;
  return history.length > 0 ? [DELETED, caption, history.join('\n---\n')].join('\n\n') : DELETED;
}
