import { UsageError, type Command, type Invocation } from './command';

interface Actions<Action> {
  /** The command's name. */
  name: string;
  options: Command['options'];
  byVerb: ReadonlyMap<string, Action>;
  /** What the command does when no verb is given. */
  usual: Action;
}

/** The action that the first operand names. It refuses the command's options that are not its own. */
export function chooseAction<Action extends { options: string[] }>(
  { operands: [verb], flags, values }: Invocation,
  { name, options, byVerb, usual }: Actions<Action>,
): Action {
  const action = verb === undefined ? usual : actionNamed(verb, byVerb);
  const stranger = Object.keys(options).find(
    (option) => (flags.has(option) || values.has(option)) && !action.options.includes(option),
  );
  if (stranger) {
    const called = verb === undefined ? name : `${name} ${verb}`;
    throw new UsageError(`--${stranger} is no option of "${called}".`);
  }
  return action;
}

export function actionNamed<Action>(
  verb: string | undefined,
  byVerb: ReadonlyMap<string, Action>,
): Action {
  const action = verb === undefined ? undefined : byVerb.get(verb);
  if (!action) {
    const fault = verb === undefined ? 'No action was given' : `Unknown action "${verb}"`;
    throw new UsageError(`${fault}. Choose from ${[...byVerb.keys()].join(', ')}.`);
  }
  return action;
}
