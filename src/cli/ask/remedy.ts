import { once } from 'node:events';
import spawn from 'cross-spawn';
import { oneLine } from '../../common/text';
import type { CommandOf } from '../../room/commands';
import { URL_VARIABLE } from '../../room/sharing/access';
import type { Obstacle, SignInMethod } from '../../room/views';
import type { Output } from '../output';
import { quoteLaunch } from './obstacle';
import { confirm, hasTerminal, question } from '../question';

type Remedy = CommandOf<'install' | 'signIn' | 'consent' | 'retry'>;

interface Context {
  scope: string;
  folder: string;
  output: Output;
  signal: AbortSignal;
}

/** The command that gets past the obstacle, if there is one and the user at a terminal wants it. */
export async function offerRemedy(
  obstacle: Obstacle,
  context: Context,
): Promise<Remedy | undefined> {
  const { scope, output, signal } = context;
  if (!hasTerminal()) {
    return undefined;
  }
  if (obstacle.kind === 'missing' && obstacle.install) {
    const offer = `${obstacle.message}\nInstall ${obstacle.install} into Quipu’s own storage?`;
    return (await confirm(output, offer, signal)) ? { type: 'install', scope } : undefined;
  }
  if (obstacle.kind === 'signedOut' && obstacle.methods.length > 0) {
    const choices = obstacle.methods.map((method, index) => `  ${index + 1}. ${describe(method)}`);
    const offer = [obstacle.message, ...choices, 'Sign in by which number? [none]'].join('\n');
    const method = obstacle.methods[Number(await question(output, offer, signal)) - 1];
    return method && signIn(method, context);
  }
  if (obstacle.kind === 'needsConsent') {
    const { message, command, launch } = obstacle;
    const offer = `${message}\n${quoteLaunch(command)}\nAccept this command? [y/n]`;
    // Either answer is remembered, so neither is the default.
    const answer = (await question(output, offer, signal)) ?? '';
    return /^(y(es)?|no?)$/i.test(answer)
      ? { type: 'consent', scope, launch, isAccepted: /^y/i.test(answer) }
      : undefined;
  }
  return undefined;
}

/** A type that only the repository defines has nothing to fall back on when it is declined. */
export function repeatsDeclined(obstacle: Obstacle, remedy: Remedy): boolean {
  return (
    obstacle.kind === 'needsConsent' &&
    remedy.type === 'consent' &&
    remedy.launch === obstacle.launch
  );
}

async function signIn({ id, terminal }: SignInMethod, context: Context): Promise<Remedy> {
  const { scope, folder, signal } = context;
  if (!terminal) {
    return { type: 'signIn', scope, method: id };
  }
  const program = spawn(terminal.command, terminal.args, {
    cwd: folder,
    env: { ...process.env, [URL_VARIABLE]: undefined, ...terminal.env },
    // Our stdout is for the reply alone.
    stdio: ['inherit', process.stderr, 'inherit'],
    signal,
  });
  await once(program, 'exit');
  return { type: 'retry', scope };
}

function describe({ name, description, terminal }: SignInMethod): string {
  const detail = terminal ? `runs ${[terminal.command, ...terminal.args].join(' ')}` : description;
  return oneLine(detail ? `${name}: ${detail}` : name);
}
