import { statSync } from 'node:fs';
import path from 'node:path';
import { checkLaunchOptions } from '../../agents/launch-options';
import { SHELL_TYPE, type AgentDetails } from '../../ledger/agent';
import { pathBelow } from '../../policy/path-below';
import type { RoomParts } from '../parts';
import { findAgentType } from '../settings';
import { findPersona } from './personas';

const LIMITS = { name: 80, description: 200, capability: 40 };

/** The details as a record keeps them: tidy, and without what does not apply to the type. */
export function checkedDetails(
  { settings, site }: { settings: RoomParts['settings']; site: { folder: string } },
  given: AgentDetails,
): AgentDetails {
  const name = line('name', given.name);
  if (!name) {
    throw new Error('An agent needs a name.');
  }
  const capabilities = tagsOf(given.capabilities ?? []);
  const common = {
    name,
    avatar: avatarOf(given.avatar),
    folder: storedFolder(site.folder, existingFolder(site.folder, given.folder)),
    activation: given.activation,
    description: line('description', given.description),
    capabilities: capabilities.length > 0 ? capabilities : undefined,
    cost: given.cost,
  };
  if (given.type === SHELL_TYPE) {
    return { ...common, type: SHELL_TYPE, command: filled(given.command) };
  }
  const { persona, startupPrompt } = given;
  const isBlank = startupPrompt?.kind === 'custom' && !filled(startupPrompt.text);
  const { type } = findAgentType(settings, given.type);
  checkLaunchOptions(type, given.options ?? '');
  return {
    ...common,
    type,
    persona: persona ? findPersona(settings, persona).name : undefined,
    startupPrompt: isBlank ? undefined : startupPrompt,
    options: filled(given.options),
  };
}

/** The absolute path of `folder`, which may be relative to `base`. */
export function existingFolder(base: string, folder = ''): string {
  const absolute = path.resolve(base, folder);
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) {
    throw new Error(
      stats ? `${absolute} is not a folder.` : `The folder ${absolute} does not exist.`,
    );
  }
  return absolute;
}

/** Relative inside the room, so that it means the same in a colleague's clone. */
function storedFolder(room: string, folder: string): string | undefined {
  const inside = pathBelow(room, folder);
  return inside === '' ? undefined : (inside ?? folder);
}

export function avatarOf(text: string | undefined): string | undefined {
  const avatar = filled(text);
  if (avatar && [...new Intl.Segmenter().segment(avatar)].length > 2) {
    throw new Error('An avatar is one emoji, or up to two letters.');
  }
  return avatar;
}

export function tagsOf(tags: string[]): string[] {
  return [...new Set(tags.flatMap((tag) => line('capability', tag)?.toLowerCase() ?? []))];
}

export function line(field: keyof typeof LIMITS, text: string | undefined): string | undefined {
  const tidy = filled(text?.normalize().replace(/[\s\p{Cc}]+/gu, ' '));
  if (tidy && tidy.length > LIMITS[field]) {
    throw new Error(`An agent’s ${field} can have at most ${LIMITS[field]} characters.`);
  }
  return tidy;
}

function filled(text: string | undefined): string | undefined {
  const trimmed = text?.trim();
  return trimmed === '' ? undefined : trimmed;
}
