import { DEFAULT_RIG } from '../../knot/format/find-rigs';

export type Part = 'rig' | 'loom' | 'knot' | 'profile';

const LONGEST_NAME = 60;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** What was typed, with the ending by which a rig or a loom is found, and without a file's. */
export function fullName(part: Part, typed: string): string {
  const name = typed.trim().normalize();
  if (part === 'knot' || part === 'profile') {
    return name.replace(/(\.md)+$/i, '');
  }
  const isComplete = name.endsWith(`-${part}`) || (part === 'rig' && name === DEFAULT_RIG);
  return isComplete || name === '' ? name : `${name}-${part}`;
}

/** Why a name will not do. It must do on every system, since a rig is shared through git. */
export function faultOfName(part: Part, name: string, taken: string[]): string | undefined {
  if (!NAME.test(name)) {
    return 'Begin with a letter or a digit, and use only those, spaces, "-", "_" and ".".';
  }
  if (name.length > LONGEST_NAME) {
    return `A name has at most ${LONGEST_NAME} characters.`;
  }
  if (WINDOWS_DEVICE.test(name)) {
    return `Windows allows no file to be named "${name}".`;
  }
  if (part === 'knot' && name.endsWith('-loom')) {
    return 'Only the name of a loom ends in "-loom".';
  }
  const isTaken = taken.some((each) => each.normalize().toLowerCase() === name.toLowerCase());
  return isTaken ? `There is already a ${part} named "${name}".` : undefined;
}
