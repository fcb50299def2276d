import type { Word } from '../command';
import { INSTALLED, type Operands } from '../operands';
import { Arguments } from '../options';
import { HERE } from './program';

/** Settings that hold neither a credential nor an address, which can have one in it. */
const HARMLESS_SETTING =
  /^(user\.(name|email)|init\.defaultbranch|pull\.(rebase|ff)|push\.default|commit\.gpgsign|branch\..+\.merge|core\.(autocrlf|eol|filemode|ignorecase|symlinks|hookspath|editor))$/i;

export function config(args: Word[], operands: Operands): boolean {
  const parsed = new Arguments(args, '--get --get-all --local --global --bool --show-origin');
  const words = parsed.operands.map(({ text }) => text);
  const [key = '', ...values] = words[0] === 'get' ? words.slice(1) : words;
  const reads = args.some(({ text }) => /^(-l|--list|--get(-all|-regexp)?|get|list)$/.test(text));
  if (!reads && words.length > 1) {
    operands.restrict('Edit', { text: '.git/config' });
  }
  args.forEach((word) => operands.scan(word));
  return parsed.areKnown && values.length === 0 && HARMLESS_SETTING.test(key);
}

/** The untracked files that it would delete meet `Edit`'s deny and ask rules. */
export async function clean(args: Word[], operands: Operands): Promise<boolean> {
  const parsed = new Arguments(args, '-dfinqxX -e= --exclude= --force --dry-run --quiet');
  if (parsed.areKnown && parsed.has('-n', '--dry-run')) {
    return false;
  }
  const { files, report, surroundings } = operands;
  [HERE, ...args]
    .filter((word) => !operands.isKnown(word))
    .forEach((word) => operands.restrict('Edit', word));
  const otherwise = parsed.has('-x') ? 'too' : 'not';
  const folder = surroundings.realPath(operands.pathOf(HERE));
  const doomed = await surroundings.untrackedFiles(folder, {
    ignored: parsed.has('-X') ? 'only' : otherwise,
    alsoIgnored: parsed.values('-e', '--exclude').map(({ text }) => text),
    pathspecs: parsed.operands.map(({ text }) => text),
  });
  const findings = doomed
    .filter((file) => !file.slice(folder.length).split(/[\\/]/).some(isInstalled))
    .flatMap((file) => files.restriction('Edit', file, file) ?? []);
  const denial = findings.find(({ verdict }) => verdict === 'deny');
  const advice = 'git clean would delete this file. Name the folders to clean.';
  report.add(denial ? { ...denial, advice } : findings[0]);
  return false;
}

function isInstalled(name: string): boolean {
  return INSTALLED.test(name);
}
