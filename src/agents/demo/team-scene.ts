import type { AvailableCommand } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { parseJson } from '../json';
import { Setback, type UseTool } from './tools';
import type { Voice } from './voice';

export const TEAM: AvailableCommand = {
  name: 'team',
  description: 'Show teamwork: ask a second demo agent a question, and get its answer',
};

const COLLEAGUE = { name: 'Demo colleague', type: 'demo', description: 'Answers from a script' };
const QUESTION = 'What should I check after fixing an off-by-one?';
const ANSWER = 'I am a scripted demo agent with one answer: check both ends of the range.';

const idSchema = z.object({ id: z.string() });
const teamSchema = z.object({ agents: z.array(idSchema.extend({ type: z.string() })) });
const letterSchema = idSchema.extend({
  from: z.string(),
  content: z.string(),
  isBroadcast: z.boolean().optional(),
});

type Letter = z.infer<typeof letterSchema>;
type Scene = (use: UseTool, voice: Voice) => Promise<void>;

/** The scene that a prompt calls for, if it is about the team. */
export function teamSceneFor(prompt: string): Scene | undefined {
  // Quipu names the call when it resumes a conversation after a late approval.
  const isResumed = /has now approved.*__create-agent/s.test(prompt);
  if (isResumed || prompt.split(/\s/, 1)[0] === `/${TEAM.name}`) {
    return withSetbacks(askColleague);
  }
  const letters = prompt
    .split('\n')
    .flatMap((line) => letterSchema.safeParse(parseJson(line)).data ?? []);
  return letters.length > 0 ? withSetbacks((use, voice) => read(letters, use, voice)) : undefined;
}

async function askColleague(use: UseTool, voice: Voice): Promise<void> {
  await voice.say('First I look who else is here.');
  const to = (await findColleague(use)) ?? (await addColleague(use, voice));
  await voice.say('I set the status beside my name, and write to my colleague.');
  await use('set-status', { status: 'Waiting for an answer' });
  await use('send-message', { to, content: QUESTION });
  await voice.say('The message starts it if it is stopped. Its answer will start my next turn.');
}

/** Only another demo agent will do, since a message to a real one would cost the user a turn. */
async function findColleague(use: UseTool): Promise<string | undefined> {
  const { agents } = teamSchema.parse(parseJson(await use('list-agents')));
  return agents.find(({ type }) => type === COLLEAGUE.type)?.id;
}

async function addColleague(use: UseTool, voice: Voice): Promise<string> {
  await voice.say('There is no other demo agent, so I will add one if you let me.');
  return idSchema.parse(parseJson(await use('create-agent', COLLEAGUE))).id;
}

/** An answer gets no answer, or two demo agents would go on until the loop guard stopped them. */
async function read(letters: Letter[], use: UseTool, voice: Voice): Promise<void> {
  for (const { id, content, isBroadcast } of letters) {
    if (content === ANSWER) {
      await use('set-status', { status: '' });
      await voice.say('My colleague has answered: **check both ends of the range.**');
    } else if (isBroadcast) {
      await voice.say('That message went to everyone, so I will not answer it.');
    } else {
      await voice.say('A colleague has written to me, and I answer once.');
      await use('send-message', { to: id, content: ANSWER });
    }
  }
}

function withSetbacks(scene: Scene): Scene {
  return async (use, voice) => {
    try {
      await scene(use, voice);
    } catch (error) {
      if (!(error instanceof Setback)) {
        throw error;
      }
      await voice.say(error.message);
    }
  };
}
