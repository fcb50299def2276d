import type { CommandOf, Result } from '../../room/commands';
import type { BridgeParts } from '../parts';

export declare function openThread(
  parts: BridgeParts,
  command: CommandOf<'mirrorToDiscord'>,
): Promise<Result<'mirrorToDiscord'>>;
