import { tokenVariable, type BotSettings } from '../settings';
import { TOKEN_IS_MALFORMED } from '../setup/advice';
import { GatewayBot } from './bot';
import type { Bot, BotsPlan } from './contract';
import { botOfToken, isWellFormed, tidyToken } from './token';

/** They begin to connect, but report nothing before this has returned. */
export function openBots(plan: BotsPlan): Bot[] {
  const { bots } = plan.settings;
  const tokens = bots.map((_, index) => tidyToken(plan.tokens[index] ?? ''));
  return bots.map((bot, index) => {
    const token = tokens[index] ?? '';
    const first = bots[tokens.map(botOfToken).indexOf(botOfToken(token))] ?? bot;
    const reason = faultOf(token, bot, first, bots);
    return new GatewayBot(bot, reason ? { state: 'failed', reason, fix: 'token' } : token, plan);
  });
}

/** `first` is the first bot that has this token. */
function faultOf(
  token: string,
  bot: BotSettings,
  first: BotSettings,
  bots: BotSettings[],
): string | undefined {
  if (token === '') {
    const variable = tokenVariable(bot, bots);
    const cure = variable
      ? `set the environment variable ${variable}`
      : 'name an environment variable in its "tokenEnv"';
    return `The bot has no token. Run "Quipu: Connect Discord" in the editor, or ${cure}.`;
  }
  if (!isWellFormed(token)) {
    return TOKEN_IS_MALFORMED;
  }
  return first === bot
    ? undefined
    : `It has the token of the bot "${first.name}". Each bot needs an application of its own.`;
}
