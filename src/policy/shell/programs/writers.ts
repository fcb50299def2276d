import path from 'node:path';
import { UNKNOWN, type Word } from '../command';
import { nameMatcher } from '../glob';
import type { Operands } from '../operands';
import { Arguments } from '../options';
import { orHere, type Program } from './program';

const RECURSIVE = ['-r', '-R', '--recursive'];

const rm: Program = async (args, { operands }) => {
  const parsed = new Arguments(args, '--recursive');
  for (const word of parsed.operands) {
    if (parsed.has(...RECURSIVE)) {
      await operands.remove(word);
    } else {
      operands.restrict('Edit', word);
    }
  }
  return false;
};

const removesTrees: Program = (args, context) => rm([{ text: '-r' }, ...args], context);

const dd: Program = (args, { operands }) => {
  for (const word of args) {
    const [key, text = ''] = word.text.split(/=(.*)/s);
    if (key === 'if' || key === 'of') {
      operands.restrict(key === 'if' ? 'Read' : 'Edit', { ...word, text });
    }
  }
  return false;
};

/** Codex's own editing program, which it also calls from the shell. */
const applyPatch: Program = (args, { operands, input }) => {
  const patch = args[0] ?? input ?? UNKNOWN;
  const headers = patch.text.matchAll(/^[ \t]*\*\*\* (?:\w+ File|Move to): (.+)$/gm);
  const files = [...headers].map(([, name = '']) => ({ text: name.trim() }));
  (patch.isUnknown ? [...files, UNKNOWN] : files).forEach((word) =>
    operands.restrict('Edit', word),
  );
  return false;
};

const tar: Program = async ([first, ...others], { operands }) => {
  // Its first word holds options even without a dash.
  const args = first ? [{ ...first, text: first.text.replace(/^(?!-)/, '-') }, ...others] : [];
  const parsed = new Arguments(args, '-f= -C= -T= -X= --file= --directory= --exclude= --create');
  const inside = parsed.values('-C', '--directory').reduce((at, to) => at.within(to), operands);
  const packs = parsed.has('-c', '-r', '-u', '--create', '--append', '--update');
  parsed.values('-f', '--file').forEach((word) => operands.restrict(packs ? 'Edit' : 'Read', word));
  parsed.values('-T', '-X', '--files-from').forEach((word) => operands.mention(word));
  for (const word of packs ? parsed.operands : []) {
    await inside.restrictTree('Read', word, { skips: exclusions(parsed) });
  }
  if (parsed.has('-x', '--extract')) {
    orHere(parsed.operands).forEach((word) => inside.restrict('Edit', word));
  }
  return false;
};

const zip: Program = async (args, { operands }) => {
  const at = args.findIndex(({ text }) => text === '-x');
  const excluded = at === -1 ? [] : args.slice(at + 1);
  const [archive, ...sources] = new Arguments(at === -1 ? args : args.slice(0, at), '').operands;
  // Its patterns are held against the whole path, so only one like `*.env` counts at any depth.
  const matchers = excluded
    .filter(({ text }) => text.startsWith('*'))
    .map(({ text }) => nameMatcher(text));
  const skips = (name: string): boolean => matchers.some((matches) => matches(name));
  for (const source of sources) {
    await operands.restrictTree('Read', source, { skips });
  }
  if (archive) {
    operands.restrict('Edit', archive);
  }
  return false;
};

/** It replaces each file with a packed or an unpacked one, unless it is told to keep or print it. */
const compresses: Program = async (args, { operands }) => {
  const parsed = new Arguments(args, '-S= -T= --suffix= --recursive --keep --stdout');
  const onlyReads = parsed.has('-c', '-l', '-t', '--stdout', '--list', '--test');
  for (const word of parsed.operands) {
    if (!onlyReads && parsed.has(...RECURSIVE) && !parsed.has('-k', '--keep')) {
      await operands.remove(word);
    } else if (!onlyReads) {
      operands.restrict('Edit', word);
    }
    await operands.restrictTree('Read', word);
  }
  return false;
};

/** Programs that change the files they name. None is read-only, so each needs its allow too. */
export const WRITERS: Record<string, Program> = {
  rm,
  rimraf: removesTrees,
  trash: removesTrees,
  rmdir: (args, context) => {
    context.operands.report.removesFolders = true;
    return rm(args, context);
  },
  unlink: writesEach(''),
  shred: writesEach('-n= -s='),
  mkdir: writesEach('-m='),
  touch: writesEach('-d= -t= -r='),
  truncate: writesEach('-s= -r='),
  tee: writesEach(''),
  sponge: writesEach(''),
  chmod: writesEach('--recursive'),
  chown: writesEach('--recursive'),
  chgrp: writesEach('--recursive'),
  cp: transfers('copy'),
  install: transfers('copy', '-m= -o= -g='),
  scp: transfers('copy', '-P= -o= -i='),
  rsync: transfers('copy', '-t -e= --exclude= --delete'),
  ln: transfers('link'),
  mv: transfers('move'),
  dd,
  apply_patch: applyPatch,
  tar,
  zip,
  gzip: compresses,
  gunzip: compresses,
  bzip2: compresses,
  xz: compresses,
  curl: writesTo('-o', '--output'),
  wget: writesTo('-O', '--output-document'),
};

function writesEach(known: string): Program {
  return async (args, { operands }) => {
    const parsed = new Arguments(args, known);
    for (const word of parsed.operands) {
      if (parsed.has('-R', '--recursive')) {
        await operands.restrictTree('Edit', word);
      } else {
        operands.restrict('Edit', word);
      }
    }
    return false;
  };
}

function writesTo(short: string, long: string): Program {
  return (args, { operands }) => {
    const parsed = new Arguments(args, `${short}= ${long}=`);
    parsed.values(short, long).forEach((word) => operands.restrict('Edit', word));
    args.forEach((word) => operands.mention(word));
    return false;
  };
}

/** From each source to the last operand. A source is read, since its new name may not be denied. */
function transfers(kind: 'copy' | 'move' | 'link', known = ''): Program {
  return async (args, { operands }) => {
    const parsed = new Arguments(args, `-t= --target-directory= -S= --suffix= ${known}`);
    const sources = [...parsed.operands];
    const [folder] = parsed.values('-t', '--target-directory');
    const target = folder ?? (sources.length > 1 ? sources.pop() : undefined) ?? { text: '.' };
    const skips = exclusions(parsed);
    if (parsed.has('--delete')) {
      await operands.remove(target);
    }
    for (const source of sources) {
      if (kind === 'move') {
        // Moving all that a folder holds loses nothing, so only the named ones count.
        await operands.remove({ ...source, allOf: undefined });
      }
      if (kind === 'link') {
        // Writing to a hard link changes the file under a name that no rule knows.
        operands.restrict('Edit', source);
      }
      await operands.restrictTree('Read', source, { skips: kind === 'link' ? () => true : skips });
      for (const copy of destinations(source, target, operands)) {
        await operands.restrictTree('Edit', source, { copy, skips });
      }
    }
    return false;
  };
}

/** Programs and options differ over whether a folder goes into the target or becomes it. */
function destinations(source: Word, target: Word, operands: Operands): Word[] {
  const inside = { ...target, text: `${target.text}/${path.basename(source.text)}` };
  return operands.isFolder(target) || target.text.endsWith('/') ? [target, inside] : [target];
}

function exclusions(parsed: Arguments): (name: string) => boolean {
  const matchers = parsed.values('--exclude').map(({ text }) => nameMatcher(text));
  return (name) => !parsed.has('--include') && matchers.some((matches) => matches(name));
}
