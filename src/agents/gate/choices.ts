import type { Picker } from '../controls';
import type { Gating } from '../types/agent-type';

/** What agents call the modes and options that are there to stop them from asking. */
export const STOPS_ASKING =
  /yolo|bypass|autopilot|full.?access|allow.?all|accept.?edits|auto.?(edit|approve|accept)|skip.?permission/i;

/**
 * Whether calls still come to Quipu with this value chosen. A gate lists the modes in which it is
 * known to hold. For all else there are only names to go by.
 */
export function keepsGate(
  { mode, otherModes = [] }: Gating,
  { id, kind }: Picker,
  value: string,
): boolean {
  if (kind === 'model' || kind === 'effort') {
    return true;
  }
  if (kind === 'mode' && mode !== undefined) {
    return value === mode || otherModes.includes(value);
  }
  return !STOPS_ASKING.test(id) && !STOPS_ASKING.test(value);
}
