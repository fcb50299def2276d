import path from 'node:path';
import { refuseLinePast } from '../intricacy';
import { ASSIGNMENT, spell, type Command, type Word } from './command';
import { isHarmless, staysInShell } from './environment';
import { MOST_WORDS } from './glob';
import { Operands } from './operands';
import { Arguments } from './options';
import { programNamed } from './programs/catalog';
import { allowedAsEdit } from './programs/plain-edits';
import { launchOf, type Launch } from './programs/runners';
import { unwrap, type Wrapped } from './programs/wrappers';
import type { Report } from './report';
import { judgeInvocation, type Standing } from './rules/judge-invocation';
import { identityOf, namesOf } from './rules/program-name';
import { after, bind, either, LOST, type Outcome, type Scope } from './scope';

/** What a command that runs a line of its own, such as `bash -c`, hands that line to. */
export interface Interpreter {
  report: Report;
  line: (text: string, scope: Scope) => Promise<Outcome>;
}

const MOST_WRAPPERS = 16;

const SETS_VARIABLES =
  /^(export|declare|typeset|local|readonly|unset|read|readarray|mapfile|getopts|let|source|\.)$/;

/** Judges one command with its files, and whatever it would run in turn. */
export async function judgeCommand(
  command: Command,
  scope: Scope,
  interpreter: Interpreter,
  depth = 0,
): Promise<Outcome> {
  const { report } = interpreter;
  const { surroundings } = report.files;
  const { assignments, words, input } = command;
  const text = spell([...assignments, ...words]);
  const operands = new Operands(text, scope.cwd, report);
  const [program, ...args] = words;
  if (!program) {
    return assign(assignments, scope, operands);
  }
  refuseLinePast(MOST_WRAPPERS, depth, 'nested wrappers');
  refuseLinePast(MOST_WORDS, args.length, 'arguments to one program');

  const identity = identityOf(program.text, scope.cwd, surroundings);
  if (program.isUnknown || program.isComputed || identity === undefined) {
    report.addObscure(text, 'a program that is only known when the line runs');
  }
  const names = namesOf(program.text, scope.cwd ?? surroundings.folder, surroundings);
  const name = names[0] ?? '';
  // A program of the same name from elsewhere is feared as much, but not trusted.
  const isTrusted = identity === name && assignments.every(isHarmless);
  const judgeAs = (standing: Standing): void => {
    const invocation = { assignments, identity: identity ?? '', names, args };
    report.add(
      ...judgeInvocation(invocation, text, isTrusted ? standing : 'ordinary', report.files),
    );
  };
  const run = (inner: Command, where = scope): Promise<Outcome> =>
    judgeCommand(inner, where, interpreter, depth + 1);
  const mentioned = program.text.includes('/') ? [...assignments, program] : assignments;
  mentioned.forEach((word) => operands.mention(word));

  const wrapped = unwrap(name, args, input);
  if (wrapped) {
    judgeAs(wrapped.isTransparent ? 'wrapper' : 'ordinary');
    wrapped.ownArguments.forEach((word) => operands.mention(word));
    const cwd = wrapped.folder ? operands.within(wrapped.folder).cwd : scope.cwd;
    const outcome = wrapped.script
      ? await runScript(wrapped, wrapped.script, text, { ...scope, cwd }, interpreter)
      : await run({ input, ...wrapped.command }, { ...scope, cwd });
    // Whether `time cd` is the shell's own `time` depends on the shell.
    return either(wrapped.staysInShell ? [scope, ...after(outcome)] : [scope]);
  }

  const isReadOnly = await programNamed(name)(args, {
    operands,
    input,
    run: (inner, cwd) => run({ assignments: [], words: inner }, { ...scope, cwd }),
  });
  const showsEnvironment = [...args, input].some((word) => word?.isFromEnvironment);
  const otherwise = allowedAsEdit(name, args, operands) ?? 'ordinary';
  judgeAs(isReadOnly && !showsEnvironment ? 'read-only' : otherwise);

  const launch = launchOf(name, args);
  if (launch) {
    const where = { ...scope, cwd: folderOf(launch, operands) };
    await report.withOnlyRestrictions(() =>
      launch.script
        ? runScript({}, launch.script, text, where, interpreter)
        : run({ assignments: [], words: launch.words, input }, where),
    );
  }
  return program.text === name ? outcomeOf(name, args, scope, operands) : either([scope]);
}

function folderOf({ folder, isElsewhere }: Launch, operands: Operands): string | undefined {
  return isElsewhere ? undefined : (folder ? operands.within(folder) : operands).cwd;
}

function runScript(
  { staysInShell: isSameShell }: Pick<Wrapped, 'staysInShell'>,
  script: Word,
  text: string,
  scope: Scope,
  interpreter: Interpreter,
): Promise<Outcome> {
  if (script.isUnknown || script.isComputed) {
    interpreter.report.addObscure(text, 'a script that is only known when the line runs');
  }
  return interpreter.line(script.text, isSameShell ? scope : { ...LOST, cwd: scope.cwd });
}

/** Assignments with no command, which last for the rest of the line. */
function assign(assignments: Word[], scope: Scope, operands: Operands): Outcome {
  let next = scope;
  for (const word of assignments) {
    const [start = ''] = ASSIGNMENT.exec(word.text) ?? [];
    const name = start.replace(/\+?=$/, '');
    // The values were all expanded before the first was set.
    const isSure = !word.isUnknown && !start.includes('+') && !(word.isComputed && next !== scope);
    next = bind(next, name, isSure ? word.text.slice(start.length) : undefined);
    if (!isHarmless(word) && !staysInShell(name)) {
      const invocation = { assignments: [word], identity: '', names: [], args: [] };
      operands.report.add(
        ...judgeInvocation(invocation, spell([word]), 'ordinary', operands.files),
      );
      operands.mention(word);
    }
  }
  return either([next]);
}

function outcomeOf(name: string, args: Word[], scope: Scope, operands: Operands): Outcome {
  if (name === 'cd' || name === 'pushd') {
    return changeFolder(args, scope, operands);
  }
  if (name === 'popd') {
    return either([{ ...scope, cwd: undefined }]);
  }
  const setsVariables = SETS_VARIABLES.test(name) || (name === 'printf' && args[0]?.text === '-v');
  return either([setsVariables ? { ...LOST, cwd: scope.cwd } : scope]);
}

function changeFolder(args: Word[], scope: Scope, operands: Operands): Outcome {
  const { home, realPath, typeOf } = operands.surroundings;
  const parsed = new Arguments(args, '-LP');
  const [target = { text: scope.variables.get('HOME') ?? home }, ...others] = parsed.operands;
  if (
    !parsed.areKnown ||
    others.length > 0 ||
    /^[-+]/.test(target.text) ||
    !operands.isKnown(target)
  ) {
    return either([{ ...scope, cwd: undefined }]);
  }
  // A shell takes `link/..` by its text if there is such a folder, and otherwise follows the link.
  const byText = path.resolve(operands.pathOf(target));
  const isLogical = !parsed.has('-P') && typeOf(byText) === 'folder';
  const cwd = isLogical ? byText : realPath(operands.pathOf(target));
  operands.list({ text: cwd });
  const isSure = typeOf(cwd) === 'folder' && !operands.report.removesFolders;
  return { succeeded: [{ ...scope, cwd }], failed: isSure ? [] : [scope] };
}
