import path from 'node:path';
import { counted } from '../../common/counted';
import { describe, perform, READ_BYTES, type Action } from './action';
import { call } from './call';
import type { Voice } from './voice';

const TRIGGER = /^\*\*.+\*\* triggered by \*\*(Created|Modified|Deleted)\*\* on \*\*(.+)\*\*$/m;
const OPEN_TASK = /^\s*[-*] \[ \] (.+)$/gm;
const SIGNATURE = '_From the scripted demo agent, which sums up a strand whatever the knot asks._';
const NO_EVENT = ['```markdown', '---', 'event: None', '---', '```'].join('\n');

export interface Trigger {
  file: string;
  isDeleted: boolean;
  /** Other knots wait for this one's events. */
  wantsEvents: boolean;
}

/** Undefined unless the prompt is a knot's. */
export function triggerIn(prompt: string): Trigger | undefined {
  const [, kind, file = ''] = TRIGGER.exec(prompt) ?? [];
  return path.isAbsolute(file)
    ? { file, isDeleted: kind === 'Deleted', wantsEvents: /^## Agent Events$/m.test(prompt) }
    : undefined;
}

/** Reads the strand, and replies with what a script can tell about it. */
export async function playKnot(
  { file, isDeleted, wantsEvents }: Trigger,
  voice: Voice,
  stopped: AbortSignal,
): Promise<void> {
  const name = `\`${path.basename(file)}\``;
  const reply = (words: string): Promise<void> =>
    voice.say([words, SIGNATURE, ...(wantsEvents ? [NO_EVENT] : [])].join('\n\n'));
  if (isDeleted) {
    return reply(`${name} was deleted, so there is nothing left to sum up.`);
  }
  const read: Action = { kind: 'read', path: file };
  const work = (): ReturnType<typeof perform> => perform(read, path.dirname(file), stopped);
  const result = await call(describe(read), work, voice, stopped);
  if (result === 'denied') {
    await reply(`I was not allowed to read ${name}.`);
  } else if (result !== 'cancelled') {
    await reply(
      result.ok ? summaryOf(name, result.output) : `I could not read ${name}: ${result.output}`,
    );
  }
}

function summaryOf(name: string, text: string): string {
  const subject = Buffer.byteLength(text) < READ_BYTES ? name : `The start of ${name}`;
  const words = counted(text.match(/(?<!\S)[\p{L}\p{N}]/gu)?.length ?? 0, 'word');
  const tasks = [...text.matchAll(OPEN_TASK)].map(([, task = '']) => `- ${task}`);
  return tasks.length === 0
    ? `${subject} has ${words} and no open task.`
    : `${subject} has ${words} and ${counted(tasks.length, 'open task')}:\n\n${tasks.join('\n')}`;
}
