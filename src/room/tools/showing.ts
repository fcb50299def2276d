import { statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Statement } from '../../ledger/ledger';
import { ROOM_CHANNEL } from '../../ledger/record';
import { agentAuthor } from '../authors';
import { folderOf } from '../team/lookup';
import { tool, type Caller, type Tool } from './tool';

/** The tools by which an agent shows the owner something. */
export const SHOWING: Record<string, Tool> = {
  'set-status': tool(
    'Sets the short line that the user and other agents see beside your name.',
    { status: z.string().max(200).describe('What you are doing. Empty clears it.') },
    async (input, caller) => {
      const status = input.status.replace(/[\s\p{Cc}]+/gu, ' ').trim();
      await post(caller, 'status', { verb: 'status.set', patch: { status } });
      return status === '' ? 'Your status is cleared.' : 'Your status is set.';
    },
  ),

  'display-markdown': tool(
    'Shows the user a Markdown file, rendered, beside the editor.',
    { filePath: z.string().min(1).describe('Absolute, or relative to your folder') },
    async ({ filePath }, caller) => {
      const { room, turn } = caller;
      const { scope } = turn.writer;
      const file = path.resolve(folderOf(room, scope), filePath);
      if (!/\.(md|markdown)$/i.test(file)) {
        throw new Error(`${file} is not a Markdown file: its name must end in .md or .markdown.`);
      }
      const { verdict, rule } = await room.permissions.decide(
        { kind: 'read', paths: [file] },
        scope,
      );
      if (verdict === 'deny') {
        throw new Error(`Reading ${file} is forbidden by ${rule}.`);
      }
      if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
        throw new Error(`The file ${file} does not exist.`);
      }
      await post(caller, 'markdown', { verb: 'markdown.displayed', patch: { path: file } });
      return `${file} is on show.`;
    },
  ),
};

async function post(
  { room, agent, cause }: Caller,
  kind: 'status' | 'markdown',
  statement: Statement,
): Promise<void> {
  // In the room's channel, whose order holds across all of the agent's conversations.
  await room.ledger.commit({
    ...statement,
    author: agentAuthor(agent.id),
    channel: ROOM_CHANNEL,
    artifact: `${kind}:${agent.id}`,
    causes: [cause],
  });
}
