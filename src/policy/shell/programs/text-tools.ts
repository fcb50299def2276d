import type { Word } from '../command';
import { Arguments } from '../options';
import type { Program } from './program';

const SED =
  '-nErsuz -e= -f= -i? --quiet --silent --regexp-extended --null-data --expression= --file= --in-place';
const JQ =
  '-acCejMnrRsS --raw-output --compact-output --slurp --sort-keys --null-input --raw-input ' +
  '--exit-status --join-output --tab --indent= --color-output --monochrome-output';

/** Seds differ over a delimiter between brackets, so none is accepted there. */
const regexUpTo = (end: string): string =>
  String.raw`(?:\\.|\[[^\]\\\n[${end}]+\]|\[\^?\[:\w+:\]\]|[^\\\n[${end}])*`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|\+\d+|/${regexUpTo('/')}/I?)`;
const SUBSTITUTIONS = ['/', '|', '#', ',', '@', ':'].map(
  (end) => String.raw`s[${end}]${regexUpTo(end)}[${end}](?:\\.|[^\\\n${end}])*[${end}][gpiI\d]*`,
);
/** One command that neither reads, writes nor runs anything. */
const HARMLESS_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:,${ADDRESS})?)? ?(?:! ?)?` +
    String.raw`(?:\{|(?:[pdq=ln}]|${SUBSTITUTIONS.join('|')}) *(?=[;\n}]|$))[\s;]*`,
  'gy',
);

const MOST_SCRIPT_LENGTH = 2000;

interface SedCall {
  parsed: Arguments;
  scriptFiles: Word[];
  unsafeScripts: Word[];
  files: Word[];
}

export const sed: Program = (args, { operands }) => {
  const { parsed, scriptFiles, unsafeScripts, files } = readSed(args);
  const isInPlace = parsed.has('-i', '-I', '--in-place');

  [...scriptFiles, ...files].forEach((word) => operands.read(word));
  (isInPlace ? files : []).forEach((word) => operands.restrict('Edit', word));
  unsafeScripts.forEach((word) => operands.scan(word));
  return parsed.areKnown && !isInPlace && scriptFiles.length + unsafeScripts.length === 0;
};

/** The files of a `sed -i` that touches no others, not even a backup. */
export function filesEditedBySed(args: Word[]): Word[] | undefined {
  const { parsed, scriptFiles, unsafeScripts, files } = readSed(args);
  const others = [...scriptFiles, ...unsafeScripts, ...parsed.values('-i', '--in-place')];
  const isPlain = parsed.areKnown && parsed.has('-i', '--in-place') && others.length === 0;
  return isPlain ? files : undefined;
}

function readSed(args: Word[]): SedCall {
  const parsed = new Arguments(args, SED);
  const scriptFiles = parsed.values('-f', '--file');
  const given = parsed.values('-e', '--expression');
  const count = given.length + scriptFiles.length > 0 ? 0 : 1;
  const scripts = [...given, ...parsed.operands.slice(0, count)];
  const unsafeScripts = scripts.filter((script) => !isHarmlessScript(script));
  return { parsed, scriptFiles, unsafeScripts, files: parsed.operands.slice(count) };
}

export const jq: Program = (args, { operands }) => {
  const parsed = new Arguments(withoutNamedValues(args), JQ);
  const [filter, ...files] = parsed.operands;
  if (parsed.areKnown) {
    files.forEach((word) => operands.read(word));
  } else {
    parsed.operands.forEach((word) => operands.scan(word));
    files.forEach((word) => operands.restrict('Read', word));
  }
  const readsMore = /(?<![.\w"])(env|import|include|modulemeta)\b|\$\s*ENV/.test(
    filter?.text ?? '',
  );
  return parsed.areKnown && !readsMore && !args.some(({ isUnknown }) => isUnknown);
};

function isHarmlessScript({ text, isUnknown }: Word): boolean {
  return (
    !isUnknown && text.length <= MOST_SCRIPT_LENGTH && text.replace(HARMLESS_COMMAND, '') === ''
  );
}

/** `--arg name value` is the one kind of option that takes two words. */
function withoutNamedValues(args: Word[]): Word[] {
  const rest = [...args];
  for (let at = 0; at < rest.length && rest[at]?.text !== '--';) {
    if (/^--(arg|argjson)$/.test(rest[at]?.text ?? '')) {
      rest.splice(at, 3);
    } else {
      at++;
    }
  }
  return rest;
}
