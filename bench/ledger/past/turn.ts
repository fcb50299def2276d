import { partOf } from '../../../src/ledger/artifacts';
import type { Call, Diff } from '../../../src/ledger/call';
import type { Position } from '../../../src/ledger/folds/order';
import type { Author, Statement } from '../../../src/ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../../src/ledger/record';
import { OWNER, QUIPU } from '../../../src/room/authors';
import type { Dice } from './dice';
import type { Scribe } from './scribe';
import type { Sources } from './sources';

const COMMANDS = ['npm test', 'npm run build', 'git status', 'git diff', 'npx eslint src'];

export interface Stage {
  scribe: Scribe;
  dice: Dice;
  sources: Sources;
}

/** One turn, with the records and causes that a real one leaves. */
export class PastTurn {
  readonly id: string;
  readonly message: Hash;
  readonly prompt: Hash;
  readonly #results: Hash[] = [];
  #texts = 0;

  constructor(
    private readonly stage: Stage,
    readonly scope: string,
    readonly agent: Author,
    text: string,
    after: Hash,
  ) {
    this.id = `turn:${stage.dice.id()}`;
    this.message = this.add(OWNER, this.id, { verb: 'channel.message', patch: { text } }, after);
    this.prompt = this.add(QUIPU, this.id, { verb: 'turn.prompted', patch: {} }, this.message);
  }

  add(author: Author, artifact: string, statement: Statement, ...causes: Hash[]): Hash {
    return this.stage.scribe.write({ ...statement, author, channel: this.scope, artifact, causes })
      .hash;
  }

  speak(verb: 'turn.said' | 'turn.thought', segments: number): void {
    const { dice } = this.stage;
    const artifact = partOf(this.id, 'text', ++this.#texts);
    for (let index = 0, offset = 0; index < segments; index++) {
      const text = dice.prose(index === 0 ? 3 : 10 + dice.around(25));
      this.add(this.agent, artifact, { verb, patch: { offset, text } }, this.prompt);
      offset += text.length;
    }
  }

  read(): void {
    const { scribe, dice, sources } = this.stage;
    const { name, file, lines, history } = sources.pick();
    const output = lines.slice(0, dice.around(30)).join('');
    const { result } = this.call({ kind: 'read', paths: [file] }, output);
    scribe.write({
      author: this.agent,
      channel: ROOM_CHANNEL,
      artifact: `read:${this.scope}/${name}`,
      verb: 'workspace.read',
      patch: { path: name, heads: history.lineage.heads },
      causes: [result],
    });
  }

  edit(): void {
    const { dice, sources } = this.stage;
    const source = sources.pick();
    const diffs = [sources.change(source)];
    const { id, result } = this.call({ kind: 'edit', paths: [source.file], diffs }, '', {
      isAsked: dice.oneIn(3),
      diffs,
    });
    const origin = { source: 'tool', scope: this.scope, call: id } as const;
    const edit = sources.record(source, this.agent, origin, [result]);
    const files = [{ path: source.name, edit, change: 'modified' as const, added: 3, removed: 3 }];
    this.add(QUIPU, id, { verb: 'workspace.changed', patch: { files } }, edit);
  }

  runCommand(): void {
    const { dice } = this.stage;
    const output = dice.prose(dice.around(dice.oneIn(30) ? 3000 : 80));
    this.call({ kind: 'shell', command: dice.pick(COMMANDS) }, output, { isAsked: dice.oneIn(2) });
  }

  /** One of Quipu's own. Answers with the cause of what it records. */
  useTool(name: string, input: object): Hash {
    const call = { name: `mcp__quipu__${name}`, input: JSON.stringify(input) };
    return this.call({ kind: 'other', ...call }, 'Done.').result;
  }

  call(
    call: Call,
    output: string,
    { isAsked = false, diffs = [] as Diff[] } = {},
  ): { id: string; result: Hash } {
    const id = partOf(this.id, 'call', this.#results.length + 1);
    let last = this.prompt;
    const next = (author: Author, statement: Statement): void => {
      last = this.add(author, id, statement, last);
    };
    next(this.agent, { verb: 'tool.requested', patch: { call } });
    const verdict = isAsked ? 'ask' : 'allow';
    next(QUIPU, { verb: 'tool.classified', patch: { verdict, rule: 'the preset "ask"' } });
    if (isAsked) {
      next(QUIPU, { verb: 'tool.asked', patch: {} });
      next(OWNER, { verb: 'tool.approved', patch: { place: 'panel' } });
    }
    next(this.agent, { verb: 'tool.executed', patch: { status: 'completed', output, diffs } });
    this.#results.push(last);
    return { id, result: last };
  }

  end(): Position {
    const { agent: author, scope: channel, id: artifact, prompt } = this;
    const usage = { revision: 1, used: this.stage.dice.below(200_000), size: 200_000 };
    this.add(author, partOf(artifact, 'usage'), { verb: 'turn.metered', patch: usage }, prompt);
    const statement = { verb: 'turn.replied', patch: { stopReason: 'end_turn' } } as const;
    const causes = [prompt, ...this.#results];
    return this.stage.scribe.write({ ...statement, author, channel, artifact, causes });
  }
}
