import path from 'node:path';
import { isMap, parseDocument } from 'yaml';
import { knotsOf, type RigPlace } from '../../knot/format/definitions';
import { filesIn, foldersIn } from '../../knot/format/find-rigs';
import { MODELS_FILE } from '../../knot/format/models';
import { THINKING_LEVELS } from '../../knot/format/profile';
import { PROFILES, readRig } from '../../knot/format/read-rig';
import { TOOL_NAMES } from '../../knot/format/tools';
import { agentTypes } from '../../room/settings';
import { readAsTyped, settingsOf } from './check';

export interface Value {
  text: string;
  meaning?: string;
  /** Stands for what the user must add to the text. */
  placeholder?: string;
}

/** What a key of a knot or a profile can be set to, where there is a choice. */
export function valuesOf(key: string, place: RigPlace): Value[] {
  switch (key) {
    case 'agent-profile-ref':
      return plain(profileRefs(place));
    case 'strand-dir':
      return [...plain(foldersToWatch(place)), ...subscriptions(place)];
    case 'git-versioned':
      return plain(['true', 'false']);
    case 'agent':
      return agentTypes(settingsOf(place)).map(({ type, title }) => ({
        text: type,
        meaning: title,
      }));
    case 'model-ref':
      return plain(aliases(place));
    case 'thinking-level':
      return plain(THINKING_LEVELS);
    case 'tools':
      return Object.entries(TOOL_NAMES).map(([text, rules]) => ({
        text,
        meaning: rules.join(', '),
      }));
    default:
      return [];
  }
}

/** Also of those that have errors. */
export function profileRefs({ folder }: RigPlace): string[] {
  return filesIn(path.join(folder, PROFILES)).flatMap(
    (name) => /^([^.].*)\.md$/.exec(name)?.[1] ?? [],
  );
}

function plain(texts: string[]): Value[] {
  return texts.map((text) => ({ text }));
}

function foldersToWatch({ root, folder }: RigPlace): string[] {
  const unlikely = [path.basename(folder), 'node_modules'];
  return foldersIn(root).filter((name) => !name.startsWith('.') && !unlikely.includes(name));
}

function subscriptions(place: RigPlace): Value[] {
  const rig = readRig(place, readAsTyped);
  const producers = new Map([
    ...knotsOf(rig).map(({ id }) => [id, 'An event of this knot'] as const),
    ...rig.looms.map(({ id }) => [id, 'An event of any knot in this loom'] as const),
  ]);
  return [...producers].map(([id, meaning]) => ({
    text: `event:${id}:`,
    meaning,
    placeholder: 'EventId',
  }));
}

function aliases({ folder }: RigPlace): string[] {
  try {
    const models = parseDocument(readAsTyped(path.join(folder, MODELS_FILE))).get('models');
    return isMap(models) ? models.items.map(({ key }) => String(key)) : [];
  } catch {
    // A profile that needs the file says why it cannot be read.
    return [];
  }
}
