import { GatewayCloseCodes } from 'discord-api-types/v10';
import { INTENT_IS_OFF, TOKEN_IS_REFUSED } from '../setup/advice';
import type { Failed } from './protocol';

export const BAD_TOKEN: Failed = { state: 'failed', reason: TOKEN_IS_REFUSED, fix: 'token' };

const CURABLE: Partial<Record<number, Failed>> = {
  [GatewayCloseCodes.AuthenticationFailed]: BAD_TOKEN,
  [GatewayCloseCodes.DisallowedIntents]: { state: 'failed', reason: INTENT_IS_OFF, fix: 'intent' },
};

/** For a close code after which Discord takes no new login. */
export function failureOf(code: number): Failed {
  const reason = `Discord refused the connection with code ${code} (${GatewayCloseCodes[code]}).`;
  return CURABLE[code] ?? { state: 'failed', reason };
}

export function unreachable(cause: string): string {
  return `Discord cannot be reached (${cause}). Quipu keeps trying.`;
}
