import path from 'node:path';
import { stringify } from 'yaml';
import type { RigPlace } from '../../knot/format/definitions';
import { PROFILES } from '../../knot/format/read-rig';

export const DEFAULT_PROFILE = 'default';

// An enabled rig may run these before they are rewritten, so they ask for nothing but a reply.
const KNOT_PROMPT = 'Review the strand, and list what is wrong or unclear in it.';
const PROFILE_PROMPT = 'You work unattended. Be brief, and change only what you are asked to.';

/** A file that is yet to be written. Its prompt is its last line. */
export interface NewFile {
  file: string;
  text: string;
}

export interface KnotPlan {
  loom: string;
  name: string;
  profile: string;
  strandDir: string;
}

export function knotFile({ folder }: RigPlace, plan: KnotPlan): NewFile {
  const { loom, name, profile, strandDir } = plan;
  const keys = { name, 'agent-profile-ref': profile, 'strand-dir': strandDir };
  return { file: path.join(folder, loom, `${name}.md`), text: markdown(keys, KNOT_PROMPT) };
}

export function profileFile({ folder }: RigPlace, name: string, agent?: string): NewFile {
  const text = markdown({ name, agent, tools: ['read'] }, PROFILE_PROMPT);
  return { file: path.join(folder, PROFILES, `${name}.md`), text };
}

/** How a knot names a folder. A bare `~` or `event:` at its start would mean something else. */
export function strandDirOf({ root }: RigPlace, folder: string): string {
  const relative = path.relative(root, folder).split(path.sep).join('/') || '.';
  return /^(~|\s|event\s*:)/i.test(relative) ? `./${relative}` : relative;
}

function markdown(keys: object, prompt: string): string {
  // Double quotes would need escapes, and a backslash in a path is read as a separator.
  return `---\n${stringify(keys, { singleQuote: true, lineWidth: 0 })}---\n\n${prompt}\n`;
}
