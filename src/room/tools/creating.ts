import * as z from 'zod';
import { COSTS, SHELL_TYPE } from '../../ledger/agent';
import { agentAuthor, type Deed } from '../authors';
import { boundsFor } from '../team/bounds';
import { existingFolder } from '../team/details';
import { inheritedOptions } from '../team/launch-options';
import { workplaceOf } from '../team/lookup';
import { addAgent } from '../team/roster';
import { createWorktree } from '../team/worktree';
import { findColleague } from './colleagues';
import { tool, type Caller, type Tool } from './tool';

/** The tools that change the team. By default the owner is asked first. */
export const CREATING: Record<string, Tool> = {
  'create-agent': tool(
    'Adds an agent to this workspace, under your own rules. It starts when you send it a message.',
    {
      name: z.string(),
      type: z.string().optional().describe('Such as "claude" or "codex". By default, your own.'),
      folder: z
        .string()
        .optional()
        .describe('Your own folder (the default), one inside it, or one from create-worktree'),
      persona: z.string().optional().describe('Such as "Reviewer" or "Tester"'),
      description: z.string().optional(),
      capabilities: z.array(z.string()).optional(),
      cost: z.enum(COSTS).optional(),
    },
    async (input, caller) => {
      const { room, agent: creator } = caller;
      const { type = creator.type } = input;
      if (type === SHELL_TYPE) {
        throw new Error('Only the owner can add a shell, because no rule binds a terminal.');
      }
      const workplace = workplaceOf(room.site.folder, creator);
      const folder = existingFolder(workplace.folder, input.folder);
      const ties = {
        creator: creator.id,
        bounds: await boundsFor(workplace, folder, room.site.env),
      };
      const options = inheritedOptions(room.settings, creator, type);
      const id = await addAgent(room, { ...input, type, folder, options }, ties, deedOf(caller));
      return { id, folder };
    },
  ),

  'close-agent': tool(
    'Stops and removes an agent that you created. Its conversation and its files stay.',
    { target: z.string().describe('The id or the name of the agent') },
    async ({ target }, caller) => {
      const { id, name, creator } = findColleague(caller, target);
      if (creator !== caller.agent.id) {
        throw new Error(`You did not create ${name}, so only the owner can close it.`);
      }
      await caller.room.lifecycle.remove(id, undefined, deedOf(caller));
      return `${name} is closed.`;
    },
  ),

  'create-worktree': tool(
    'Checks out a new git branch of your repository in a folder beside it, for another agent.',
    { branch: z.string().describe('The name of a branch that does not exist yet') },
    async ({ branch }, { room: { site }, agent }) => {
      const { folder } = workplaceOf(site.folder, agent);
      return { folder: await createWorktree(folder, branch, site.env), branch };
    },
  ),
};

function deedOf({ agent, cause }: Caller): Deed {
  return { author: agentAuthor(agent.id), causes: [cause] };
}
