import { counted } from '../../common/counted';
import type { BotView, DiscordView } from '../../room/discord/views';

export interface Standing {
  text: string;
  icon: string;
  severity?: 'warning' | 'error';
}

/** The most pressing first. */
const STANDINGS = {
  failed: { text: 'failed', icon: 'error', severity: 'error' },
  offline: { text: 'offline', icon: 'debug-disconnect', severity: 'warning' },
  flawed: { text: 'needs a fix', icon: 'warning', severity: 'warning' },
  connecting: { text: 'connecting', icon: 'loading~spin' },
  elsewhere: { text: 'in use elsewhere', icon: 'multiple-windows' },
  connected: { text: 'connected', icon: 'broadcast' },
} satisfies Record<string, Standing>;

export function standingOf({ connection, problems }: BotView): Standing {
  const { state } = connection;
  return STANDINGS[state === 'connected' && problems.length > 0 ? 'flawed' : state];
}

/** Sentences that say what is wrong with a bot, and what to do. */
export function troublesOf({ connection, problems }: BotView): string[] {
  return [...new Set([...('reason' in connection ? [connection.reason] : []), ...problems])];
}

/** That of the bot which is worst off, so that "connected" is said only when all are. */
export function overallStanding(views: DiscordView[]): Standing {
  const all = views.flatMap(({ problem, bots }) =>
    problem ? STANDINGS.failed : bots.map(standingOf),
  );
  return Object.values(STANDINGS).find((each) => all.includes(each)) ?? STANDINGS.connecting;
}

export function waitingText(views: DiscordView[]): string | undefined {
  const count = views.reduce((sum, { waiting }) => sum + waiting, 0);
  return count > 0 ? `${counted(count, 'post')} waiting` : undefined;
}
