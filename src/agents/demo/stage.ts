import * as z from 'zod';
import { parseJson } from '../json';
import type { UseTool } from './tools';
import type { Voice } from './voice';

/** What a scene with two agents is played with. */
export interface Stage {
  folder: string;
  use: UseTool;
  voice: Voice;
  stopped: AbortSignal;
}

const COLLEAGUE = { name: 'Demo colleague', type: 'demo', description: 'Answers from a script' };

const idSchema = z.object({ id: z.string() });
const teamSchema = z.object({ agents: z.array(idSchema.extend({ type: z.string() })) });

/** Only another demo agent will do, since a message to a real one would cost the user a turn. */
export async function colleagueOf({ use, voice }: Stage): Promise<string> {
  const { agents } = teamSchema.parse(parseJson(await use('list-agents')));
  const present = agents.find(({ type }) => type === COLLEAGUE.type);
  if (present) {
    return present.id;
  }
  await voice.say('There is no other demo agent, so I will add one if you let me.');
  return idSchema.parse(parseJson(await use('create-agent', COLLEAGUE))).id;
}
