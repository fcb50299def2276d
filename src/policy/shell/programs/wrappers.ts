import { ASSIGNMENT, UNKNOWN, type Command, type Word } from '../command';
import { PIPE } from '../expand';
import { Arguments } from '../options';

/** What a program would run in its turn. */
export interface Wrapped {
  command: Command;
  /** A line for a shell, which then stands in place of `command`. */
  script?: Word;
  /** The wrapper adds nothing that needs an allow of its own. */
  isTransparent: boolean;
  /** A `cd` in it lasts. */
  staysInShell?: boolean;
  folder?: Word;
  ownArguments: Word[];
}

interface Wrapper {
  /** The options with which it is transparent. Absent if it never is. */
  harmless?: string;
  /** Its other options that take a value, which must be known to find the command. */
  others?: string;
  /** How many operands of its own come before the command. */
  skips?: number;
  /** Options whose value is a line for a shell. */
  scriptIn?: string[];
  /** It joins its operands into a line for a shell. */
  joins?: boolean;
  staysInShell?: boolean;
}

const COMMAND_OPTION = { others: '-c= --command=', scriptIn: ['-c', '--command'] };

const WRAPPERS = new Map(
  Object.entries<Wrapper>({
    env: {
      harmless: '',
      others: '-u= -C= -S= -P= -a= --unset= --chdir= --split-string=',
      scriptIn: ['-S', '--split-string'],
    },
    command: { harmless: '-p', staysInShell: true },
    builtin: { harmless: '', staysInShell: true },
    eval: { harmless: '', joins: true, staysInShell: true },
    time: { harmless: '-p', others: '-o= -f= --output= --format=', staysInShell: true },
    exec: { harmless: '', others: '-a=' },
    nohup: { harmless: '' },
    nice: { harmless: '-# -n= --adjustment=' },
    stdbuf: { harmless: '-i= -o= -e= --input= --output= --error=' },
    timeout: {
      harmless: '-v -k= -s= --kill-after= --signal= --foreground --preserve-status',
      skips: 1,
    },
    xargs: {
      harmless:
        '-0rtx -n= -L= -P= -d= -s= -I= -i? --null --no-run-if-empty --max-args= --max-procs=',
      others: '-a= -E= -J= --arg-file= --delimiter=',
    },
    busybox: { harmless: '' },
    sudo: { others: '-u= -g= -h= -p= -C= -D= -R= -T= -U= --user= --group= --chdir=' },
    doas: { others: '-u= -C=' },
    pkexec: { others: '--user=' },
    su: COMMAND_OPTION,
    script: COMMAND_OPTION,
    flock: { ...COMMAND_OPTION, others: `${COMMAND_OPTION.others} -w= -E=`, skips: 1 },
    watch: { others: '-n= --interval=', joins: true },
    trap: { joins: true },
    ionice: { others: '-c= -n=' },
    strace: { others: '-e= -o= -p= -s=' },
    chroot: { skips: 1 },
    taskset: { skips: 1 },
    chrt: { skips: 1 },
    setsid: {},
    unshare: {},
    unbuffer: {},
    caffeinate: { others: '-t= -w=' },
    coproc: {},
    noglob: {},
    '!': {},
  }),
);

const SHELLS = /^(ba|z|da|k|a)?sh$/;

export function unwrap(name: string, args: Word[], input: Word | undefined): Wrapped | undefined {
  if (SHELLS.test(name)) {
    return unwrapShell(args, input);
  }
  const wrapper = WRAPPERS.get(name);
  if (!wrapper || (name === 'command' && /^-[vV]$/.test(args[0]?.text ?? ''))) {
    return undefined;
  }
  const { harmless, others = '', skips = 0, scriptIn = [], joins, staysInShell } = wrapper;
  const known = `${harmless ?? ''} ${others}`;
  const parsed = new Arguments(args, known, { stopsAtOperand: true });
  // To `env`, a lone dash means `-i`.
  const rest = parsed.operands.slice(parsed.operands[0]?.text === '-' ? 1 : skips);
  const ownArguments = args.slice(0, args.length - rest.length);
  const script = joins ? joined(rest) : scriptOf(name, args, parsed, known, scriptIn);
  if (rest.length === 0 && !script) {
    return undefined;
  }
  const own = new Arguments(ownArguments, harmless ?? '');
  return {
    command: name === 'xargs' ? withInput(rest, parsed) : commandOf(rest, name),
    script,
    isTransparent: harmless !== undefined && own.areKnown && own.operands.length === skips,
    staysInShell,
    folder: name === 'env' ? parsed.values('-C', '--chdir').at(-1) : undefined,
    ownArguments,
  };
}

function scriptOf(
  name: string,
  args: Word[],
  leading: Arguments,
  known: string,
  scriptIn: string[],
): Word | undefined {
  if (name === 'env') {
    return leading.has(...scriptIn)
      ? joined([...leading.values(...scriptIn), ...leading.operands])
      : undefined;
  }
  return new Arguments(args, known).values(...scriptIn)[0];
}

/** Undefined for a shell that runs a file, which is a program like any other. */
function unwrapShell(args: Word[], input: Word | undefined): Wrapped | undefined {
  const harmless = '-celux --login --noprofile --norc';
  const dashed = args.map((word) =>
    /^\+[a-z]+$/i.test(word.text) ? { text: `-${word.text.slice(1)}` } : word,
  );
  const parsed = new Arguments(dashed, `${harmless} -o= -O= --rcfile= --init-file=`, {
    stopsAtOperand: true,
  });
  const [first] = parsed.operands;
  const readsInput =
    !first || parsed.has('-s') || /^(-|\/dev\/stdin)$/.test(first.text) || first.text === PIPE;
  if (!parsed.has('-c') && (!readsInput || parsed.has('--version', '--help'))) {
    return undefined;
  }
  const ownArguments = args.filter((word) => word !== first);
  const isPlain =
    !parsed.has('-O', '--rcfile', '--init-file') &&
    parsed.values('-o').every(({ text }) => text === 'pipefail');
  return {
    command: { assignments: [], words: [] },
    script: (parsed.has('-c') ? first : input) ?? UNKNOWN,
    isTransparent: parsed.areKnown && isPlain,
    ownArguments,
  };
}

function commandOf(words: Word[], wrapper: string): Command {
  const start = words.findIndex(({ text }) => !ASSIGNMENT.test(text));
  const takesAssignments = /^(env|sudo|time|!|coproc)$/.test(wrapper);
  // `env A=1` alone prints the environment.
  return takesAssignments && start === -1
    ? { assignments: words, words: [{ text: wrapper }] }
    : {
        assignments: words.slice(0, takesAssignments ? start : 0),
        words: words.slice(takesAssignments ? start : 0),
      };
}

/** `xargs` adds what it reads to the end, or puts it in place of a marker. It feeds nothing on. */
function withInput(words: Word[], parsed: Arguments): Command {
  const marker = parsed.values('-I', '-i', '-J', '--replace')[0]?.text ?? '{}';
  const marked = words.map((word) =>
    word.text.includes(marker) ? { ...word, isUnknown: true } : word,
  );
  const all = parsed.has('-I', '-i') ? marked : [...marked, UNKNOWN];
  return { assignments: [], words: all, input: undefined };
}

export function joined(words: Word[]): Word {
  return {
    text: words.map(({ text }) => text).join(' '),
    isUnknown: words.some(({ isUnknown, isComputed }) => isUnknown === true || isComputed),
  };
}
