import { execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { ToolCall } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { messageOf } from '../../common/errors';
import { ownNode } from '../process/own-node';

export const actionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('read'), path: z.string() }),
  z.object({
    kind: z.literal('edit'),
    path: z.string(),
    oldText: z.string().nullable(),
    newText: z.string(),
  }),
  z.object({ kind: z.literal('execute'), nodeArguments: z.array(z.string()) }),
]);

/** One tool call, as data, so that the very same call can be made again after a restart. */
export type Action = z.infer<typeof actionSchema>;

export interface Outcome {
  ok: boolean;
  output: string;
}

export const READ_BYTES = 8 * 1024;

export function describe(action: Action): Omit<ToolCall, 'toolCallId'> {
  switch (action.kind) {
    case 'read':
      return {
        kind: 'read',
        title: `Read ${path.basename(action.path)}`,
        locations: [{ path: action.path }],
      };
    case 'edit':
      return {
        kind: 'edit',
        title: `${action.oldText === null ? 'Create' : 'Edit'} ${path.basename(action.path)}`,
        locations: [{ path: action.path }],
        content: [
          { type: 'diff', path: action.path, oldText: action.oldText, newText: action.newText },
        ],
      };
    case 'execute': {
      const command = ['node', ...action.nodeArguments].join(' ');
      return { kind: 'execute', title: command, rawInput: { command } };
    }
  }
}

export async function perform(
  action: Action,
  folder: string,
  signal: AbortSignal,
): Promise<Outcome> {
  try {
    switch (action.kind) {
      case 'read':
        return {
          ok: true,
          output: await text(createReadStream(action.path, { end: READ_BYTES - 1 })),
        };
      case 'edit':
        return await edit(action);
      case 'execute':
        return await runNode(action.nodeArguments, folder, signal);
    }
  } catch (error) {
    return { ok: false, output: messageOf(error) };
  }
}

async function edit({
  path: file,
  oldText,
  newText,
}: Extract<Action, { kind: 'edit' }>): Promise<Outcome> {
  const current = await readFile(file, 'utf8').catch(() => null);
  // Before a kill, the edit may have been made and not yet noted.
  if (current === newText) {
    return { ok: true, output: '' };
  }
  if (current !== oldText) {
    return { ok: false, output: `${path.basename(file)} has changed since the edit was proposed.` };
  }
  await writeFile(file, newText, { flag: oldText === null ? 'wx' : 'w' });
  return { ok: true, output: '' };
}

/** With the Node that runs this agent, since the user may have no other. */
function runNode(args: string[], cwd: string, signal: AbortSignal): Promise<Outcome> {
  const node = ownNode();
  const options = { cwd, env: { ...process.env, ...node.env }, signal, windowsHide: true };
  return new Promise((resolve) => {
    execFile(node.command, args, options, (error, stdout, stderr) => {
      resolve({ ok: error === null, output: stdout + stderr || (error?.message ?? '') });
    });
  });
}
