import { refuseLinePast } from '../intricacy';
import { ASSIGNMENT, UNKNOWN, type Word } from './command';
import { staysInShell } from './environment';
import { expand, expandText } from './expand';
import { readLine } from './grammar/read-line';
import type { RawWord, SimpleCommand, Step } from './grammar/step';
import { judgeCommand, type Interpreter } from './judge-command';
import { Operands } from './operands';
import type { Report } from './report';
import {
  after,
  bind,
  common,
  distinct,
  either,
  inEach,
  keyOf,
  type Outcome,
  type Scope,
} from './scope';
import type { ShellParser } from './syntax';

const MOST_COMMANDS = 3000;
/** Shells within shells. */
const MOST_DEPTH = 8;
const MOST_ROUNDS = 200;
/** Loops within loops multiply, even with no command inside. */
const MOST_STEPS = 50_000;

/** Goes through a line as a shell would, taking every branch, and judges each command it meets. */
export class Walk implements Interpreter {
  #commands = 0;
  #steps = 0;
  #depth = 0;

  constructor(
    private readonly parse: ShellParser,
    readonly report: Report,
  ) {}

  async line(text: string, scope: Scope): Promise<Outcome> {
    refuseLinePast(MOST_DEPTH, ++this.#depth, 'nested shells');
    const step = readLine(text, this.parse, (reason) => this.report.addObscure(text, reason));
    const outcome = await this.#run(step, [scope]);
    this.#depth--;
    return outcome;
  }

  async #run(step: Step, given: Scope[]): Promise<Outcome> {
    const scopes = distinct(given);
    refuseLinePast(MOST_STEPS, ++this.#steps, 'steps');
    switch (step.kind) {
      case 'command':
        return inEach(scopes, (scope) => this.#command(step, scope));
      case 'sequence': {
        let outcome = either(scopes);
        for (const each of step.steps) {
          outcome = await this.#run(each, after(outcome));
        }
        return outcome;
      }
      case '&&': {
        const left = await this.#run(step.left, scopes);
        const right = await this.#run(step.right, left.succeeded);
        return { succeeded: right.succeeded, failed: distinct([...left.failed, ...right.failed]) };
      }
      case '||': {
        const left = await this.#run(step.left, scopes);
        // What follows a `cd` that cannot fail still needs its allow.
        const canFail = left.failed.length > 0;
        const right = await this.#run(step.right, canFail ? left.failed : scopes);
        const succeeded = distinct([...left.succeeded, ...right.succeeded]);
        return canFail ? { succeeded, failed: right.failed } : left;
      }
      case 'subshell':
        await this.#run(step.body, scopes);
        return either(scopes);
      case 'maybe':
        return either([...scopes, ...after(await this.#run(step.body, scopes))]);
      case 'while':
        return inEach(scopes, (scope) => this.#repeat(step.body, scope));
      case 'for':
        return inEach(scopes, (scope) => this.#iterate(step, scope));
    }
  }

  /** What one round changes is unknown from then on. */
  async #repeat(body: Step, scope: Scope): Promise<Outcome> {
    const settled = common([scope, ...after(await this.#run(body, [scope]))]);
    return keyOf(settled) === keyOf(scope) ? either([scope]) : this.#repeat(body, settled);
  }

  async #iterate(step: Extract<Step, { kind: 'for' }>, scope: Scope): Promise<Outcome> {
    const { variable, body } = step;
    const values = await this.#expand(step.values, scope);
    if (!staysInShell(variable)) {
      await judgeCommand(
        { assignments: [{ ...UNKNOWN, text: `${variable}=…` }], words: [] },
        scope,
        this,
      );
    }
    if (
      values.length === 0 ||
      values.length > MOST_ROUNDS ||
      values.some((each) => each.isUnknown)
    ) {
      const operands = new Operands(`for ${variable}`, scope.cwd, this.report);
      values.forEach((value) => operands.mention(value));
      return this.#repeat(body, bind(scope, variable, undefined));
    }
    let scopes = [scope];
    for (const { text } of values) {
      scopes = after(
        await this.#run(
          body,
          scopes.map((each) => bind(each, variable, text)),
        ),
      );
    }
    return either(scopes);
  }

  async #command(step: SimpleCommand, scope: Scope): Promise<Outcome> {
    refuseLinePast(MOST_COMMANDS, ++this.#commands, 'commands');
    const start = step.words.findIndex(({ source }) => !ASSIGNMENT.test(source));
    const count = start === -1 ? step.words.length : start;
    const assignments: Word[] = [];
    for (const raw of step.words.slice(0, count)) {
      assignments.push(await this.#expandText(raw, scope));
    }
    const words = await this.#expand(step.words.slice(count), scope);

    const input = await this.#redirect(step, scope);
    const outcome = await judgeCommand({ assignments, words, input }, scope, this);
    // If a redirect fails, the command does not run, and a `cd` is not made.
    const isSure = step.redirects.every(({ target }) => /^(\/dev\/null|1|2)$/.test(target.source));
    return isSure ? outcome : { ...outcome, failed: [...outcome.failed, scope] };
  }

  /** Judges the files of the redirects, and returns what the command is fed. */
  async #redirect({ redirects, isPiped }: SimpleCommand, scope: Scope): Promise<Word | undefined> {
    let input = isPiped ? UNKNOWN : undefined;
    for (const { kind, target } of redirects) {
      if (kind === 'text') {
        input = await this.#expandText(target, scope);
        continue;
      }
      const text = `${kind === 'read' ? '<' : '>'} ${target.source}`;
      const operands = new Operands(text, scope.cwd, this.report);
      for (const word of await this.#expand([target], scope)) {
        operands.redirect(kind, word);
      }
      input = kind === 'read' ? undefined : input;
    }
    return input;
  }

  async #expand(raws: RawWord[], scope: Scope): Promise<Word[]> {
    const words: Word[][] = [];
    for (const raw of raws) {
      await this.#substitutions(raw, scope);
      words.push(await expand(raw, scope, this.report.files.surroundings));
    }
    return words.flat();
  }

  async #expandText(raw: RawWord, scope: Scope): Promise<Word> {
    await this.#substitutions(raw, scope);
    return expandText(raw, scope, this.report.files.surroundings);
  }

  async #substitutions({ pieces }: RawWord, scope: Scope): Promise<void> {
    for (const piece of pieces) {
      if ('body' in piece && piece.body) {
        await this.#run(piece.body, [scope]);
      }
    }
  }
}
