import type { AvailableCommand } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { parseJson } from '../json';
import { CONFLICT, continueConflict, startConflict } from './conflict-scene';
import { colleagueOf, type Stage } from './stage';
import { Setback } from './tools';

export const TEAM: AvailableCommand = {
  name: 'team',
  description: 'Show teamwork: ask a second demo agent a question, and get its answer',
};

const QUESTION = 'What should I check after fixing an off-by-one?';
const ANSWER = 'I am a scripted demo agent with one answer: check both ends of the range.';

const letterSchema = z.object({
  id: z.string(),
  from: z.string(),
  content: z.string(),
  isBroadcast: z.boolean().optional(),
});

type Letter = z.infer<typeof letterSchema>;
type Scene = (stage: Stage) => Promise<void>;

/** The scene that a prompt calls for, if it is about the team. */
export function teamSceneFor(prompt: string): Scene | undefined {
  // Quipu names the call when it resumes a conversation after a late approval.
  const isResumed = /has now approved.*__create-agent/s.test(prompt);
  const [command] = prompt.split(/\s/, 1);
  if (isResumed || command === `/${TEAM.name}`) {
    return withSetbacks(askColleague);
  }
  if (command === `/${CONFLICT.name}`) {
    return withSetbacks(startConflict);
  }
  const letters = prompt
    .split('\n')
    .flatMap((line) => letterSchema.safeParse(parseJson(line)).data ?? []);
  return letters.length > 0 ? withSetbacks((stage) => read(letters, stage)) : undefined;
}

async function askColleague(stage: Stage): Promise<void> {
  const { use, voice } = stage;
  await voice.say('First I look who else is here.');
  const to = await colleagueOf(stage);
  await voice.say('I set the status beside my name, and write to my colleague.');
  await use('set-status', { status: 'Waiting for an answer' });
  await use('send-message', { to, content: QUESTION });
  await voice.say('The message starts it if it is stopped. Its answer will start my next turn.');
}

/** An answer gets no answer, or two demo agents would go on until the loop guard stopped them. */
async function read(letters: Letter[], stage: Stage): Promise<void> {
  const { use, voice } = stage;
  for (const { id, content, isBroadcast } of letters) {
    if (content === ANSWER) {
      await use('set-status', { status: '' });
      await voice.say('My colleague has answered: **check both ends of the range.**');
    } else if (isBroadcast) {
      await voice.say('That message went to everyone, so I will not answer it.');
    } else if (!(await continueConflict(stage, id, content))) {
      await voice.say('A colleague has written to me, and I answer once.');
      await use('send-message', { to: id, content: ANSWER });
    }
  }
}

function withSetbacks(scene: Scene): Scene {
  return async (stage) => {
    try {
      await scene(stage);
    } catch (error) {
      if (!(error instanceof Setback)) {
        throw error;
      }
      await stage.voice.say(error.message);
    }
  };
}
