import { version } from '../../package.json';
import { messageOf } from '../common/errors';
import type { Log } from '../common/log';
import { findRoomFolder } from '../room/home';
import { commandNameIn, parseArguments } from './arguments';
import { ask } from './ask/ask';
import { UsageError, type Command } from './command';
import { exportCommand } from './data/export';
import { importCommand } from './data/import';
import { ledger } from './data/ledger';
import { hintAtFormerRoom, rooms } from './data/rooms';
import { erase } from './erase/erase';
import { commandHelp, overallHelp } from './help';
import { notes } from './notes/notes';
import { offers } from './offers/offers';
import { Output } from './output';
import { policy } from './policy/policy';
import { rig } from './rig/rig';
import { serve } from './serve';
import { homeFor } from './settings';
import { team } from './team/team';
import { timeline } from './timeline';
import { verify } from './verify';
import { watches } from './watches/watches';
import { why } from './why/why';

const COMMANDS = new Map<string, Command>(
  Object.entries({
    ask,
    serve,
    team,
    offers,
    rig,
    notes,
    watches,
    policy,
    timeline,
    why,
    verify,
    export: exportCommand,
    import: importCommand,
    ledger,
    rooms,
    erase,
  }),
);

async function main(args: string[]): Promise<number> {
  const output = new Output();
  const name = commandNameIn(args) ?? '';
  try {
    await dispatch(name, args, output);
    await output.drain();
    return 0;
  } catch (error) {
    output.endLine();
    output.note(`quipu: ${messageOf(error)}`);
    if (error instanceof UsageError) {
      output.note(`Run "quipu ${COMMANDS.has(name) ? `${name} ` : ''}--help" for usage.`);
      return 2;
    }
    return 1;
  }
}

async function dispatch(name: string, args: string[], output: Output): Promise<void> {
  const command = COMMANDS.get(name);
  const choices = `Choose from ${[...COMMANDS.keys()].join(', ')}.`;
  if (name && !command) {
    throw new UsageError(`Unknown command "${name}". ${choices}`);
  }
  const parsed = parseArguments(args, command);
  if (parsed.flags.has('help')) {
    output.line(command ? commandHelp(name, command) : overallHelp(COMMANDS));
  } else if (parsed.flags.has('version')) {
    output.line(version);
  } else if (command) {
    const home = homeFor(parsed.values.get('settings'));
    const folder = findRoomFolder(home, process.cwd());
    const log = logTo(output, parsed.flags.has('trace'));
    const invocation = { ...parsed, home, folder, dist: __dirname, output, log };
    if (command !== rooms) {
      hintAtFormerRoom(invocation);
    }
    await command.run(invocation);
  } else {
    throw new UsageError(`No command was given. ${choices}`);
  }
}

function logTo(output: Output, isTracing: boolean): Log {
  const detail = (message: string): void => {
    if (isTracing) {
      output.note(message);
    }
  };
  return { info: detail, trace: detail, warn: (message) => output.note(`warning: ${message}`) };
}

void main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
