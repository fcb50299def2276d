import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import type { WatchOrder } from '../../src/room/watches/order';
import { until, type Chat, type Site } from './room';

/** Notes its pid, and prints what is added to app.log. */
export const TAIL = 'echo $$ >> pids; exec tail -n +1 -f app.log';

export interface Report {
  watch: string;
  armedBy: string;
  prompt?: string;
  fires: { count: number; output: string; exit?: { code: number | null } }[];
  leftOut?: number;
  ended?: string;
}

/** Arms a watch as the owner: by default on app.log. */
export async function arm(site: Site, chat: Chat, order: Partial<WatchOrder> = {}) {
  appendFileSync(site.file('app.log'), '');
  const whole = { name: 'log', command: TAIL, ...order };
  return (await chat.room.run({ type: 'armWatch', scope: chat.scope, order: whole })).watch;
}

export function feed(site: Site, ...lines: string[]) {
  appendFileSync(site.file('app.log'), `${lines.join('\n')}\n`);
}

/** Feeds lines, and waits until the only watch has fired for them. */
export async function fire(site: Site, chat: Chat, ...lines: string[]) {
  const before = chat.view.watches[0].fireCount;
  feed(site, ...lines);
  await until(() => chat.view.watches[0].fireCount > before);
}

/** The process of each run of `TAIL` so far. */
export function pidsOf(site: Site): number[] {
  const text = existsSync(site.file('pids')) ? readFileSync(site.file('pids'), 'utf8') : '';
  return text.split('\n').filter(Boolean).map(Number);
}

/** What the agent was told in each fired turn. */
export function firedTurns(site: Site): Report[][] {
  return site.prompts
    .map(({ blocks }) => blocks[0].split('\n'))
    .filter(([first]) => first.startsWith('Watches have fired'))
    .map((lines) => lines.slice(1).map((line) => JSON.parse(line)));
}

export function outputsOf(site: Site): string[] {
  return firedTurns(site).flatMap((reports) =>
    reports.flatMap(({ fires }) => fires.map(({ output }) => output)),
  );
}

/** Waits for the notice that a watch has ended, and answers with why. */
export async function endOf(chat: Chat, name = 'log'): Promise<string> {
  const opening = `notice: The watch "${name}" has ended: `;
  const notice = await until(() => chat.story.find((line) => line.startsWith(opening)));
  return notice.slice(opening.length);
}

/** Waits until no watch is left and no turn runs. */
export async function quiet(chat: Chat) {
  await until(() => chat.view.watches.length === 0 && chat.status.activity === 'idle');
}

/** Moves the wall clock on and leaves timers where they are, as a laptop's sleep does. */
export function sleepThrough(seconds: number) {
  const { now } = Date;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + seconds * 1000);
  onTestFinished(() => clock.mockRestore());
}
