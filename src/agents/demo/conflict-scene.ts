import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { AvailableCommand } from '@agentclientprotocol/sdk';
import { messageOf } from '../../common/errors';
import { describe, perform, type Action, type Outcome } from './action';
import { call } from './call';
import { colleagueOf, type Stage } from './stage';
import { Setback } from './tools';

export const CONFLICT: AvailableCommand = {
  name: 'conflict',
  description: 'Show a conflict: two demo agents rewrite the same line of a new file',
};

const FILE = 'quipu-demo-conflict.md';
const HEADER = "Quipu's demo agents wrote this file to show a conflict. It is safe to delete.\n\n";
const FIRST = 'We meet at some time.';
const OWN_DRAFT = 'We meet at eight, after the film.';
const COLLEAGUES_DRAFT = 'We meet at six, before the film.';

const REQUEST = `Please put a time in ${FILE}`;
const REPORT = `I have put a time in ${FILE}.`;

/** The three turns of the scene are the asker's, its colleague's, and the asker's again. */
export async function startConflict(stage: Stage): Promise<void> {
  const { voice, use } = stage;
  await voice.say('A conflict takes two agents and one line. First I look who else is here.');
  const to = await colleagueOf(stage);
  await voice.say(`I write \`${FILE}\`, and ask my colleague to change its last line.`);
  await write(stage, FIRST, await readOwnFile(stage));
  await use('send-message', { to, content: REQUEST });
  await voice.say('Its edit may need your approval too: look for the notification.');
}

/** Plays the turn that a colleague's message calls for. Answers whether it was of this scene. */
export async function continueConflict(stage: Stage, from: string, said: string): Promise<boolean> {
  const { voice, use } = stage;
  if (said === REQUEST) {
    await voice.say('A colleague wants a time, so I read the file and write one in.');
    await write(stage, COLLEAGUES_DRAFT, await readOwnFile(stage));
    await use('send-message', { to: from, content: REPORT });
  } else if (said === REPORT) {
    await voice.say('I am careless: I rewrite the same line, without reading the file again.');
    await write(stage, OWN_DRAFT, textWith(FIRST));
    await voice.say(
      'Quipu has kept **both drafts**. Take one in the card below, or write your own.',
    );
  }
  return said === REQUEST || said === REPORT;
}

/** Null if there is no such file yet. */
async function readOwnFile(stage: Stage): Promise<string | null> {
  const text = await ownText(stage);
  if (text !== null) {
    const read: Action = { kind: 'read', path: path.join(stage.folder, FILE) };
    await act(stage, read, () => perform(read, stage.folder, stage.stopped));
  }
  return text;
}

/** Whole and whatever has changed meanwhile, as the write tool of a real agent does it. */
async function write(stage: Stage, line: string, oldText: string | null): Promise<void> {
  const file = path.join(stage.folder, FILE);
  const newText = textWith(line);
  await act(stage, { kind: 'edit', path: file, oldText, newText }, async () => {
    try {
      await ownText(stage);
      await writeFile(file, newText);
      return { ok: true, output: '' };
    } catch (error) {
      return { ok: false, output: messageOf(error) };
    }
  });
}

async function ownText({ folder }: Stage): Promise<string | null> {
  const text = await readFile(path.join(folder, FILE), 'utf8').catch(() => null);
  if (text !== null && !text.startsWith(HEADER.trimEnd())) {
    throw new Setback(`\`${FILE}\` is not one that I wrote, so I will leave it alone.`);
  }
  return text;
}

async function act(stage: Stage, action: Action, work: () => Promise<Outcome>): Promise<void> {
  const result = await call(describe(action), work, stage.voice, stage.stopped);
  if (typeof result === 'string' || !result.ok) {
    const fate = typeof result === 'string' ? `was ${result}` : 'failed';
    throw new Setback(`My ${action.kind} of \`${FILE}\` ${fate}, so the scene ends here.`);
  }
}

function textWith(line: string): string {
  return `${HEADER}${line}\n`;
}
