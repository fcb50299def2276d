import { exactLine } from '../../common/text';
import { describeTrigger } from '../../ledger/folds/watch-words';
import { dateOf, timeOf } from '../../room/story/layout';
import type { RoomView, WatchView } from '../../room/views';
import { DEFAULT_FIRES, DEFAULT_LIFETIME_SECONDS } from '../../room/watches/order';
import { chooseAction } from '../choose-action';
import { needed, refuseOperands, type Command } from '../command';
import { visit, type Errand } from '../visit';
import { add } from './add';

const ID_DIGITS = 8;

const list: Errand = {
  options: ['json'],
  prepare(operands, { flags, output }) {
    refuseOperands(operands);
    return ({ view }) => {
      if (flags.has('json')) {
        output.line(JSON.stringify({ watches: view.watches }));
      } else if (view.watches.length === 0) {
        output.note('No watch is armed.');
      } else {
        view.watches.forEach((watch) => output.line(describeWatch(watch, view)));
      }
      return Promise.resolve();
    };
  },
};

const cancel: Errand = {
  options: [],
  writes: true,
  prepare([given, ...rest], { output }) {
    const sought = needed(given, 'The name or ID of a watch');
    refuseOperands(rest);
    return async (room) => {
      const { id, scope, name } = findWatch(room.view.watches, sought);
      await room.run({ type: 'cancelWatch', scope, watch: id });
      output.line(`Cancelled the watch "${name}".`);
    };
  },
};

const ACTIONS = new Map<string, Errand>(Object.entries({ list, add, cancel }));

export const watches: Command = {
  synopsis: '[--json] | add NAME COMMAND [OPTIONS] | cancel NAME|ID',
  summary: 'List, add and cancel the commands whose output wakes an agent',
  details:
    'list    The default. Lists the watches of all conversations.\n' +
    'add     Arms one for the conversation that "quipu ask --continue" would go on in. Quote\n' +
    '        COMMAND. It runs while an editor or "quipu serve" holds the room.\n' +
    'cancel  Ends one, and drops its fires that wait.',
  options: {
    json: { summary: 'list: print one JSON object' },
    agent: { value: 'TYPE', summary: 'add: for the latest conversation with this type of agent' },
    on: { value: 'EVENT', summary: 'add: fire on each line (default), change, match or exit' },
    pattern: { value: 'REGEX', summary: 'add: fire on a line that matches' },
    prompt: { value: 'TEXT', summary: 'add: what the agent is to do when it fires' },
    every: { value: 'SECONDS', summary: 'add: run the command again, this long after each run' },
    for: { value: 'SECONDS', summary: `add: its lifetime (default ${DEFAULT_LIFETIME_SECONDS})` },
    fires: { value: 'COUNT', summary: `add: end after this many (default ${DEFAULT_FIRES})` },
  },

  async run(invocation) {
    const { options } = watches;
    const choices = { name: 'watches', options, byVerb: ACTIONS, usual: list };
    await visit(invocation, chooseAction(invocation, choices));
  },
};

function describeWatch(watch: WatchView, { agents }: RoomView): string {
  const { name, scope, command, fireCount, maxFires, waiting, hasEnded, expiresAt: time } = watch;
  const agent = agents.find(({ conversations }) =>
    conversations.some((each) => each.scope === scope),
  );
  const heading = [
    shortId(watch),
    name,
    `for ${agent?.name ?? 'a removed agent'}`,
    `${fireCount} of ${maxFires} fired${waiting > 0 ? `, ${waiting} waiting` : ''}`,
    hasEnded ? 'ended' : `until ${dateOf({ time })} ${timeOf({ time })}`,
  ];
  const lines = [heading.join('  '), `  $ ${command}`, `  Fires ${describeTrigger(watch)}.`];
  return lines.map(exactLine).join('\n');
}

/** A name is unique only in its conversation. */
function findWatch(all: WatchView[], sought: string): WatchView {
  const byId = all.filter((watch) => sought === watch.id || sought === shortId(watch));
  const [found, namesake] = byId.length > 0 ? byId : all.filter(({ name }) => name === sought);
  if (!found) {
    throw new Error(`No watch has the name or ID "${sought}". "quipu watches" lists them.`);
  }
  if (namesake) {
    throw new Error(`Several watches are called "${sought}". Give an ID from "quipu watches".`);
  }
  return found;
}

function shortId({ id }: WatchView): string {
  return id.replace(/^watch:/, '').slice(0, ID_DIGITS);
}
