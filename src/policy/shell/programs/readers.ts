import type { Word } from '../command';
import { isHarmless } from '../environment';
import { Arguments } from '../options';
import { orHere, type Context, type Program } from './program';

const CHECKSUM = '-bt --tag';
const ENDS = '-# -qvz -n= -c= --lines= --bytes= --quiet --silent --verbose';

/** The plain read-only commands, each with its safe options as `Arguments` takes them. */
export const READERS: Record<string, Program> = {
  cat: showsContents('-AbeEnstTuv --number --number-nonblank --show-all --squeeze-blank'),
  head: showsContents(ENDS),
  tail: showsContents(`${ENDS} -fFr --follow`),
  nl: showsContents('-p -b= -n= -s= -v= -w= -i= --body-numbering= --number-width='),
  tac: showsContents('-b -s='),
  rev: showsContents(''),
  cut: showsContents('-nsz -b= -c= -d= -f= --fields= --delimiter= --characters= --complement'),
  paste: showsContents('-sz -d='),
  comm: showsContents('-123i'),
  cmp: showsContents('-bls -n= --silent'),
  column: showsContents('-tx -s= -c='),
  fold: showsContents('-bs -w='),
  od: showsContents('-abcdovx -A= -j= -N= -t= -w?'),
  hexdump: showsContents('-bcCdovx -n= -s='),
  strings: showsContents('-a -n= -t='),
  base64: showsContents('-d -w= --decode'),
  md5sum: showsContents(CHECKSUM),
  sha1sum: showsContents(CHECKSUM),
  sha256sum: showsContents(CHECKSUM),
  shasum: showsContents(`${CHECKSUM} -a=`),
  sort: showsContents(
    '-bcCdfghiMnrRsuVz -k= -t= --key= --field-separator= --reverse --unique --numeric-sort ' +
      '--human-numeric-sort --version-sort --ignore-case --stable -o= --output=',
    { output: ['-o', '--output'] },
  ),
  uniq: showsContents('-cdDiuz -f= -s= -w= --count --repeated --unique', { writesSecond: true }),
  xxd: showsContents('-abipu -c= -g= -l= -s=', { writesSecond: true }),

  ls: showsNames(
    '-1aAbBcCdfFgGhHiklLmnNopqQrRsStuUvxX --all --almost-all --color --classify --directory ' +
      '--human-readable --recursive --reverse --sort= --time= --time-style= --full-time ' +
      '--group-directories-first --ignore= -I=',
    { looksHere: true },
  ),
  tree: showsNames(
    '-aACdDfFghinpqrstuvJ -L= -I= -P= --dirsfirst --gitignore --noreport --prune --du --charset=',
    { looksHere: true },
  ),
  du: showsNames(
    '-abchkmsSx -d= --max-depth= --exclude= --summarize --human-readable --apparent-size',
    { looksHere: true },
  ),
  wc: showsNames('-clLmw --bytes --chars --lines --words --max-line-length', { opens: true }),
  stat: showsNames('-Ltx -c= -f --format= --printf= --dereference'),
  file: showsNames('-bhiIL --brief --mime --mime-type --mime-encoding', { opens: true }),
  realpath: showsNames('-emqsLP --relative-to='),
  readlink: showsNames('-efmn'),

  pwd: touchesNoFile('-LP'),
  basename: touchesNoFile('-az -s='),
  dirname: touchesNoFile('-z'),
  which: touchesNoFile('-as'),
  type: touchesNoFile('-aptP'),
  tr: touchesNoFile('-cCdst'),
  seq: touchesNoFile('-w -s= -f='),
  sleep: touchesNoFile(''),
  uname: touchesNoFile('-amnoprsv'),
  whoami: touchesNoFile(''),
  id: touchesNoFile('-gGnu'),
  nproc: touchesNoFile(''),
  exit: (args) => args.every(({ text }) => /^\d+$/.test(text)),
  echo: () => true,
  true: () => true,
  false: () => true,
  ':': () => true,
  printf,
  date: (args, context) => {
    const parsed = new Arguments(args, '-uR -I? -d= --date= --utc --iso-8601 --rfc-3339=');
    // Any other operand sets the clock.
    const onlyShows = parsed.areKnown && parsed.operands.every(({ text }) => text.startsWith('+'));
    args.forEach((word) => context.operands.mention(word));
    return onlyShows;
  },
  command: (args) => /^-[vV]$/.test(args[0]?.text ?? ''),
  set: (args) =>
    args.length > 0 &&
    args.every(({ text }) => /^([-+][eux]*o?|pipefail|errexit|nounset)$/.test(text)),
  export: (args, { operands }) => {
    args.forEach((word) => operands.mention(word));
    return args.length > 0 && args.every(isHarmless);
  },
  // Where it leads is judged along with the change of folder.
  cd: (args, { operands }) => {
    args.filter(({ isUnknown }) => isUnknown).forEach((word) => operands.mention(word));
    return new Arguments(args, '-LP').areKnown && args.every(({ text }) => text !== '-');
  },
  test: condition,
  '[': condition,
  '[[': condition,
};

function showsContents(
  known: string,
  { output = [], writesSecond = false }: { output?: string[]; writesSecond?: boolean } = {},
): Program {
  return (args, { operands }) => {
    const parsed = new Arguments(args, known);
    const written = [
      ...parsed.values(...output),
      ...(writesSecond ? parsed.operands.slice(1) : []),
    ];
    parsed.operands.forEach((word) => operands.read(word));
    written.forEach((word) => operands.restrict('Edit', word));
    // On macOS, all that follows the first file is a file too.
    args
      .filter((word) => !parsed.operands.includes(word))
      .forEach((word) => operands.mention(word));
    return parsed.areKnown && written.length === 0;
  };
}

/** One that `opens` a file tells something of what is in it. */
function showsNames(known: string, { looksHere = false, opens = false } = {}): Program {
  return (args, { operands }) => {
    const parsed = new Arguments(args, known);
    for (const word of looksHere ? orHere(parsed.operands) : parsed.operands) {
      if (opens && !word.isUnknown) {
        operands.read(word);
      } else {
        operands.list(word);
      }
    }
    if (!parsed.areKnown) {
      args.forEach((word) => operands.mention(word));
    }
    return parsed.areKnown && !parsed.operands.some(({ isUnknown }) => isUnknown);
  };
}

function touchesNoFile(known: string): Program {
  return (args) => new Arguments(args, known).areKnown;
}

/** `-v` and `%n` take a variable's name, and zsh's `%d` a sum. The shell runs a subscript in either. */
function printf([format, ...values]: Word[]): boolean {
  if (!format || format.isUnknown || /^-v|%[^a-z%]*n/i.test(format.text)) {
    return false;
  }
  const takesSums = /%[^a-z%]*[ac-gioux]|%[^a-z%]*\*/i.test(format.text);
  return !takesSums || values.every(({ text, isUnknown }) => !isUnknown && !text.includes('['));
}

function condition(args: Word[], { operands }: Context): boolean {
  const files = args.filter((_, index) => /^-[defhLrswx]$/.test(args[index - 1]?.text ?? ''));
  files.forEach((word) => operands.list(word));
  // `-v` and, between double brackets, `-eq` take a name as a sum, and run what its subscript holds.
  const evaluates = (text: string): boolean => /^-(v|R|t|eq|ne|[lg][te])$/.test(text);
  const isNumber = (index: number): boolean => /^-?\d+$/.test(args[index]?.text ?? '');
  return args.every(
    ({ text, isUnknown }, index) =>
      !isUnknown && (!evaluates(text) || (isNumber(index - 1) && isNumber(index + 1))),
  );
}
