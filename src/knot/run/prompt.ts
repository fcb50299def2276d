import path from 'node:path';
import type { Knot, Profile } from '../format/definitions';
import type { Task } from '../queue';

export interface PromptParts {
  profile: Profile;
  knot: Knot;
  task: Task;
  /** The knots that wait for this one's events. */
  subscribers: Knot[];
  /** The events that it has sent and that are still queued, one line each. */
  pending: string[];
  /** For a deleted strand, the last sections of the tie-off about it. */
  history: string[];
}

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

export function promptFor(parts: PromptParts): string {
  const { profile, knot, task, subscribers, pending } = parts;
  return [
    profile.prompt,
    pending.length > 0 && pendingEvents(pending),
    subscribers.length > 0 && eventInstructions(subscribers),
    knot.prompt,
    task.kind === 'Deleted' && deletionNotice(parts),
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

function pendingEvents(pending: string[]): string {
  const list = pending.map((line) => `- ${line}`).join('\n');
  return `## Pending Events\n\nYou have sent these, and they are still queued. Do not send them again.\n\n${list}`;
}

function deletionNotice({ task, history }: PromptParts): string {
  const caption = `Strand: ${path.basename(task.file)}\nThe latest sections of your tie-off about it:`;
  return history.length > 0 ? [DELETED, caption, history.join('\n---\n')].join('\n\n') : DELETED;
}
