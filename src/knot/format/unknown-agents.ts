import { messageOf } from '../../common/errors';
import { findAgentType, type SettingSources } from '../../room/settings';
import type { Problem, Profile } from './definitions';

/** A problem for each profile whose `agent` these settings do not have. */
export function unknownAgents(profiles: Profile[], settings: SettingSources): Problem[] {
  return profiles.flatMap(({ agent, file, lines }) => {
    try {
      if (agent !== undefined) {
        findAgentType(settings, agent);
      }
      return [];
    } catch (error) {
      return { severity: 'error', file, line: lines.agent ?? 1, message: messageOf(error) };
    }
  });
}
