import { existsSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { AgentSite } from '../../contract';
import { parseJson } from '../../json';
import { notesFolder } from '../../process/notes';
import { spawnTree } from '../../process/tree';
import type { Program } from '../../program';
import { unlessAborted } from '../../step';
import { projectFolders } from '../../types/config-files';
import { ownFile, repositoryFile, targetOf, type Entry } from './entry';

const listingSchema = z.array(
  z.object({ name: z.string(), enabled: z.boolean(), transport: z.unknown() }),
);

/**
 * Codex lists its servers itself, without starting them, but does not say where each comes from.
 * What it lists only inside the folder is the repository's.
 */
export async function codexEntries(
  program: Program,
  site: AgentSite,
  signal: AbortSignal,
): Promise<Entry[]> {
  const projectFile = projectFolders(site.folder)
    .map((place) => path.join(place, '.codex', 'config.toml'))
    .find((file) => existsSync(file));
  // The adapter trusts the folder of each session, whatever Codex's own settings say.
  const trust = ['-c', `projects={${JSON.stringify(site.folder)}={trust_level="trusted"}}`];
  const own = await list(program, site, { cwd: path.parse(site.folder).root, args: [] }, signal);
  const all = projectFile
    ? await list(program, site, { cwd: site.folder, args: trust }, signal)
    : own;

  return all.map(({ name, enabled, transport }) => {
    const isOwn = own.some(
      (each) => each.name === name && each.enabled && isDeepStrictEqual(each.transport, transport),
    );
    return {
      name,
      source:
        projectFile && enabled && !isOwn ? repositoryFile(projectFile) : ownFile('codex mcp list'),
      target: targetOf(transport),
      off: enabled ? undefined : 'disabled',
    };
  });
}

async function list(
  program: Program,
  site: AgentSite,
  { cwd, args }: { cwd: string; args: string[] },
  signal: AbortSignal,
): Promise<z.infer<typeof listingSchema>> {
  const tree = await spawnTree({
    command: program.command,
    args: [...program.args, 'cli', 'mcp', 'list', '--json', ...args],
    cwd,
    env: program.env,
    notes: notesFolder(site.scratch),
  });
  try {
    tree.stdin.end();
    const streams = Promise.all([text(tree.stdout), text(tree.stderr)]);
    const [output, complaint] = await unlessAborted(streams, signal);
    const listing = listingSchema.safeParse(parseJson(output)).data;
    if (!listing) {
      throw new Error(`${program.title} did not list its MCP servers. ${complaint}`.trim());
    }
    return listing;
  } finally {
    await tree.end();
  }
}
