import { messageOf } from '../../common/errors';
import { describeTerms } from '../../ledger/folds/watch-words';
import { isResident } from '../../room/remote/party';
import { orderSchema, termsOf, type WatchOrder } from '../../room/watches/order';
import { findLatestConversation } from '../ask/latest';
import { needed, refuseOperands, UsageError, type Invocation } from '../command';
import type { Errand } from '../visit';

/** What the command line calls each field of an order. */
const NAMES: Record<Exclude<keyof WatchOrder, 'once'>, string> = {
  name: 'NAME',
  command: 'COMMAND',
  fireOn: '--on',
  pattern: '--pattern',
  prompt: '--prompt',
  everySeconds: '--every',
  lifetimeSeconds: '--for',
  maxFires: '--fires',
};

export const add: Errand = {
  options: ['agent', 'on', 'pattern', 'prompt', 'every', 'for', 'fires'],
  writes: true,
  prepare(operands, { values, output }) {
    const order = orderFrom(operands, values);
    const agentType = values.get('agent');
    return async (room) => {
      const scope = await findLatestConversation(room, agentType);
      if (scope === undefined) {
        const partner = agentType ? ` with ${agentType}` : '';
        throw new Error(`A watch needs a conversation${partner} to wake. "quipu ask" begins one.`);
      }
      await room.run({ type: 'armWatch', scope, order });
      output.line(`The watch "${order.name}" is armed. ${describeTerms(termsOf(order))}`);
      if (!isResident(room.holder)) {
        output.note('Its command runs only while an editor or "quipu serve" holds the room.');
      }
    };
  },
};

function orderFrom([name, command, ...rest]: string[], values: Invocation['values']): WatchOrder {
  refuseOperands(rest);
  const numberOf = (option: string): number | undefined =>
    values.has(option) ? Number(values.get(option)) : undefined;
  const { data, error } = orderSchema.safeParse({
    name: needed(name, 'A name'),
    command: needed(command, 'A command'),
    fireOn: values.get('on'),
    pattern: values.get('pattern'),
    prompt: values.get('prompt'),
    everySeconds: numberOf('every'),
    lifetimeSeconds: numberOf('for'),
    maxFires: numberOf('fires'),
  });
  if (error) {
    const faults = error.issues.map(
      ({ path, message }) => `${NAMES[path[0] as keyof typeof NAMES]} is wrong: ${message}.`,
    );
    throw new UsageError(faults.join(' '));
  }
  try {
    termsOf(data);
  } catch (fault) {
    throw new UsageError(messageOf(fault), { cause: fault });
  }
  return data;
}
