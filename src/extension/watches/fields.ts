import * as vscode from 'vscode';
import { describeSeconds } from '../../ledger/folds/watch-words';
import type { FireOn } from '../../ledger/watch-patches';
import {
  DEFAULT_FIRES,
  DEFAULT_LIFETIME_SECONDS,
  faultOfPattern,
  LONGEST_LIFETIME_SECONDS,
  MOST_FIRES,
  orderShape,
  type WatchOrder,
} from '../../room/watches/order';

export const TITLE = 'Add Watch';

/** One thing that the owner can say about a watch. */
export interface Field {
  label: string;
  show: (order: WatchOrder) => string;
  /** Undefined if the owner backs out. */
  ask: (order: WatchOrder) => Promise<Partial<WatchOrder> | undefined>;
}

const TRIGGERS: Record<FireOn, { label: string; detail: string }> = {
  line: { label: 'Each line', detail: 'Whenever the command prints' },
  match: { label: 'A matching line', detail: 'When a line matches a regular expression' },
  change: { label: 'A change', detail: 'When a line, or a repeated run, differs from the last' },
  exit: { label: 'Exit', detail: 'When the command ends, with its output and exit code' },
};

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };
const DURATION_FAULT = 'Write a time such as 30s, 5m, 2h or 1d, of 7 days at most.';

export const COMMAND: Field = {
  label: 'Command',
  show: ({ command }) => command,
  async ask({ command: value }) {
    const command = await askText(
      'The command to watch, such as: tail -n 0 -F app.log',
      value,
      (text) => faultOf('command', text),
    );
    return command === undefined ? undefined : { command };
  },
};

export const TRIGGER: Field = {
  label: 'Fires on',
  show: ({ fireOn = 'line', pattern }) => TRIGGERS[fireOn].label + (pattern ? `: ${pattern}` : ''),
  async ask(order) {
    const items = Object.entries(TRIGGERS).map(([key, item]) => ({ ...item, key: key as FireOn }));
    const options = { title: TITLE, placeHolder: 'What starts a turn?', ignoreFocusOut: true };
    const fireOn = (await vscode.window.showQuickPick(items, options))?.key;
    if (fireOn !== 'match') {
      return fireOn && { fireOn, pattern: undefined };
    }
    const pattern = await askText(
      'A regular expression, such as: ERROR|FATAL',
      order.pattern,
      (text) =>
        text === '' ? 'Write a pattern.' : (faultOf('pattern', text) ?? faultOfPattern(text)),
    );
    return pattern === undefined ? undefined : { fireOn, pattern };
  },
};

export const PROMPT: Field = {
  label: 'Prompt',
  show: ({ prompt }) => prompt || 'None',
  async ask({ prompt: value }) {
    const prompt = await askText(
      'What should the agent do then? This may be empty.',
      value,
      (text) => faultOf('prompt', text),
    );
    return prompt === undefined ? undefined : { prompt };
  },
};

const REPEAT: Field = {
  label: 'Repeat',
  show: ({ everySeconds }) => (everySeconds ? `Every ${describeSeconds(everySeconds)}` : 'No'),
  async ask() {
    const text = await askText(
      'Run it again after, such as: 30s. Empty for no repeat.',
      '',
      (text) => (text === '' || secondsIn(text) ? undefined : DURATION_FAULT),
    );
    return text === undefined ? undefined : { everySeconds: secondsIn(text) };
  },
};

const LIFETIME: Field = {
  label: 'Lifetime',
  show: ({ lifetimeSeconds = DEFAULT_LIFETIME_SECONDS }) => describeSeconds(lifetimeSeconds),
  async ask() {
    const text = await askText('End the watch after, such as: 8h', '', (text) =>
      secondsIn(text) ? undefined : DURATION_FAULT,
    );
    return text === undefined ? undefined : { lifetimeSeconds: secondsIn(text) };
  },
};

const LIMIT: Field = {
  label: 'Fire limit',
  show: ({ maxFires = DEFAULT_FIRES }) => String(maxFires),
  async ask(order) {
    const text = await askText('End the watch after this many fires', LIMIT.show(order), (text) =>
      faultOf('maxFires', Number(text)) ? `Write a number from 1 to ${MOST_FIRES}.` : undefined,
    );
    return text === undefined ? undefined : { maxFires: Number(text) };
  },
};

const NAME: Field = {
  label: 'Name',
  show: ({ name }) => name,
  async ask({ name: value }) {
    const name = await askText('It replaces a watch of the same name.', value, (text) =>
      faultOf('name', text),
    );
    return name === undefined ? undefined : { name };
  },
};

export const FIELDS = [COMMAND, TRIGGER, PROMPT, REPEAT, LIFETIME, LIMIT, NAME];

async function askText(
  prompt: string,
  value: string | undefined,
  validateInput: (text: string) => string | undefined,
): Promise<string | undefined> {
  const options = { title: TITLE, prompt, value, ignoreFocusOut: true };
  return vscode.window.showInputBox({ ...options, validateInput });
}

function faultOf(field: keyof WatchOrder, value: unknown): string | undefined {
  const fault = orderShape[field].safeParse(value).error?.issues[0]?.message;
  return fault?.replace(/^must/, `The ${field} must`);
}

function secondsIn(text: string): number | undefined {
  const [, count, unit = 's'] = /^\s*(\d+)\s*([smhd])?\s*$/.exec(text) ?? [];
  const seconds = Number(count) * (UNIT_SECONDS[unit] ?? 1);
  return seconds >= 1 && seconds <= LONGEST_LIFETIME_SECONDS ? seconds : undefined;
}
