import type { Word } from '../command';
import { Arguments } from '../options';
import { joined } from './wrappers';

/** What a package runner, such as `npx`, would start. */
export interface Launch {
  words: Word[];
  /** A line for a shell, which then stands in place of `words`. */
  script?: Word;
  folder?: Word;
  /** It runs in packages of a workspace, whose folders are not known here. */
  isElsewhere?: boolean;
}

interface Runner {
  /** Its options that take a value, which must be known to find the command. */
  options: string;
  /** The words that make it run something. Absent if it always does. */
  subcommands?: string[];
  /** It takes a word that is none of its own commands for a program. */
  runsAnyWord?: boolean;
  folderIn?: string[];
  workspacesIn?: string[];
}

const NPX: Runner = {
  options:
    '-p= -c= -w= --package= --call= --workspace= --workspaces --prefix= --registry= --cache= ' +
    '--loglevel= --userconfig= --node-options=',
  workspacesIn: ['-w', '--workspace', '--workspaces'],
};
const BUNX: Runner = { options: '-p= --package= --cwd=', folderIn: ['--cwd'] };
const UVX: Runner = {
  options:
    '-p= -w= -i= -f= --python= --with= --with-editable= --with-requirements= --from= --extra= ' +
    '--group= --only-group= --no-group= --package= --project= --directory= --env-file= --index= ' +
    '--index-url= --default-index= --extra-index-url= --find-links= --cache-dir= --config-file= --color=',
  folderIn: ['--directory'],
};

const RUNNERS = new Map(
  Object.entries<Runner>({
    npx: NPX,
    pnpx: NPX,
    npm: { ...NPX, subcommands: ['exec', 'x'] },
    pnpm: {
      options:
        '-C= -F= --dir= --filter= --package= --reporter= --loglevel= --workspace-concurrency=',
      subcommands: ['exec', 'dlx'],
      runsAnyWord: true,
      folderIn: ['-C', '--dir'],
      workspacesIn: ['-r', '--recursive', '-F', '--filter'],
    },
    yarn: { ...BUNX, subcommands: ['exec', 'dlx', 'run'], runsAnyWord: true },
    bunx: BUNX,
    bun: { ...BUNX, subcommands: ['x', 'run'], runsAnyWord: true },
    uvx: UVX,
    uv: { ...UVX, subcommands: ['run', 'tool run'] },
    poetry: {
      options: '-C= -P= --directory= --project=',
      subcommands: ['run'],
      folderIn: ['-C', '--directory'],
    },
    pipx: { options: '--spec= --python= --index-url= --pip-args=', subcommands: ['run'] },
    pipenv: { options: '--python=', subcommands: ['run'] },
    bundle: { options: '--gemfile=', subcommands: ['exec'] },
  }),
);

/** Commands of pnpm, Yarn and Bun that would be mistaken for the program of the same name. */
const OWN_COMMANDS = /^(install|rm|unlink|test|ls|env|set|patch)$/;
const PYTHON = /^(python[\d.]*|py)$/;

export function launchOf(name: string, args: Word[]): Launch | undefined {
  if (PYTHON.test(name)) {
    const parsed = new Arguments(args, '-m? -c= -W= -X=', { stopsAtOperand: true });
    return parsed.has('-m') ? { words: [...parsed.values('-m'), ...parsed.operands] } : undefined;
  }
  const runner = RUNNERS.get(name);
  const parsed = runner && afterSubcommand(runner, args);
  if (!parsed) {
    return undefined;
  }
  const [program, ...rest] = parsed.operands;
  // The first `--` is npm's own, and a package may come with its version.
  const dashes = name === 'npm' ? rest.findIndex(({ text }) => text === '--') : -1;
  const words = program
    ? [{ ...program, text: program.text.replace(/(?<=\w)(@|==)[^/]*$/, '') }, ...rest]
    : [];
  const isLine = name === 'pnpm' && parsed.has('-c', '--shell-mode');
  return {
    words: dashes === -1 ? words : words.toSpliced(dashes + 1, 1),
    script: isLine ? joined(parsed.operands) : parsed.values('-c', '--call')[0],
    folder: parsed.values(...(runner.folderIn ?? [])).at(-1),
    isElsewhere: parsed.has(...(runner.workspacesIn ?? [])),
  };
}

/** The runner's options from both sides of its subcommand, with the command as the operands. */
function afterSubcommand(runner: Runner, args: Word[]): Arguments | undefined {
  const read = (words: Word[]): Arguments =>
    new Arguments(words, runner.options, { stopsAtOperand: true });
  const parsed = read(args);
  const { operands } = parsed;
  const subcommand = runner.subcommands
    ?.map((each) => each.split(' '))
    .find((words) => words.every((word, index) => word === operands[index]?.text));
  if (subcommand) {
    return read(args.toSpliced(args.length - operands.length, subcommand.length));
  }
  const isProgram = runner.runsAnyWord === true && !OWN_COMMANDS.test(operands[0]?.text ?? '');
  return !runner.subcommands || isProgram ? parsed : undefined;
}
