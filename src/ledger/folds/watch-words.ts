import { counted } from '../../common/counted';
import type { Patch } from '../verbs';
import type { Sighting, Terms, WatchExit } from '../watch-patches';

const UNITS: [name: string, seconds: number][] = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
];

const ENDS: Record<Patch<'watch.disarmed'>['reason'], string> = {
  limit: 'it reached its fire limit',
  expired: 'its lifetime is over',
  exited: 'its command exited',
  failed: 'it could not go on',
  denied: 'the rules now deny its command',
  replaced: 'another took its name',
  cancelled: 'it was cancelled',
  deactivated: 'its agent was deactivated',
  archived: 'the conversation was archived',
  removed: 'its agent was removed',
  moved: 'its agent works in another folder now',
  rewound: 'the conversation was rewound to before it',
};

/** In the largest unit that says it exactly. */
export function describeSeconds(seconds: number): string {
  const [name, length] = UNITS.find(([, each]) => seconds % each === 0) ?? ['second', 1];
  return counted(seconds / length, name);
}

/** To follow the word "fires". */
export function describeTrigger(terms: Pick<Terms, 'fireOn' | 'pattern' | 'everySeconds'>): string {
  const { fireOn, pattern = '', everySeconds } = terms;
  const trigger = {
    line: 'on each line',
    change: 'when the output changes',
    match: `on a line that matches /${pattern}/`,
    exit: 'when the command exits',
  }[fireOn];
  return everySeconds ? `${trigger}, run every ${describeSeconds(everySeconds)}` : trigger;
}

export function describeTerms(terms: Terms): string {
  const times = terms.maxFires === 1 ? 'once' : `up to ${terms.maxFires} times`;
  return `It fires ${describeTrigger(terms)}, ${times} within ${describeSeconds(terms.lifetimeSeconds)}.`;
}

/** What the owner agrees to, beyond the command itself. */
export function describeWatching(terms: Pick<Terms, 'everySeconds' | 'lifetimeSeconds'>): string {
  const { everySeconds, lifetimeSeconds } = terms;
  const runs = everySeconds ? `Runs every ${describeSeconds(everySeconds)}` : 'Keeps running';
  return `${runs} as a watch, for up to ${describeSeconds(lifetimeSeconds)}, outside any sandbox`;
}

export function describeEnd({ reason, detail }: Patch<'watch.disarmed'>): string {
  return detail ? `${ENDS[reason]}. ${detail}` : `${ENDS[reason]}.`;
}

export function describeExit({ code, signal }: WatchExit): string {
  return code === null
    ? `The command was ended by ${signal ?? 'the system'}.`
    : `The command’s exit code was ${code}.`;
}

/** What a fire has seen, for a person to read. */
export function describeFire({ output, exit }: Sighting): string {
  return [output, exit && describeExit(exit)].filter(Boolean).join('\n') || '(no output)';
}
