import { partOf } from '../../../src/ledger/artifacts';
import type { Position } from '../../../src/ledger/folds/order';
import type { Author, Statement } from '../../../src/ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../../src/ledger/record';
import { agentAuthor, OWNER, QUIPU } from '../../../src/room/authors';
import { PastNotes } from './notes';
import { PastTurn, type Stage } from './turn';

const REGULARS = ['Ada', 'Bob', 'Eve', 'Max'];

/** An owner and a few agents at work. Each `oneIn` says how often something happens. */
export class PastTeam {
  readonly #notes: PastNotes;
  /** By agent, the record that added it. */
  readonly #added = new Map<string, Hash>();

  constructor(private readonly stage: Stage) {
    this.#notes = new PastNotes(stage.dice);
    REGULARS.forEach((id) => this.#hire(id));
  }

  /** With an agent of the team, or with one that is added for it and then removed. */
  work(turns: number): void {
    const { dice } = this.stage;
    if (dice.oneIn(40)) {
      const id = `helper-${dice.id()}`;
      const added = this.#hire(id);
      this.converse(id, turns);
      this.#inRoom(OWNER, `agent:${id}`, { verb: 'agent.removed', patch: {} }, added);
    } else {
      this.converse(dice.favourite(REGULARS), turns, { isArchived: dice.oneIn(4) });
    }
  }

  /** Answers with the scope. */
  converse(agent: string, turns: number, { isArchived = false } = {}): string {
    const { scribe, dice } = this.stage;
    const scope = dice.id();
    const write = (author: Author, artifact: string, what: Statement, cause?: Hash): Position =>
      scribe.write({ ...what, author, channel: scope, artifact, causes: cause ? [cause] : [] });
    const change = (statement: Statement, cause?: Hash): Position =>
      write(OWNER, `scope:${scope}`, statement, cause);

    let last = change({ verb: 'scope.opened', patch: { agent } }, this.#added.get(agent));
    if (dice.oneIn(3)) {
      change({ verb: 'scope.configured', patch: { picker: 'model', value: 'large' } }, last.hash);
    }
    for (let index = 0; index < turns; index++) {
      const before = last;
      last = this.#takeTurn(scope, agent, last.hash, index === 0);
      if (index > 0 && dice.oneIn(50)) {
        const patch = { to: before, from: last, reason: 'retry' as const, movesConversation: true };
        last = write(OWNER, `rewind:${dice.id()}`, { verb: 'frontier.rewind', patch }, last.hash);
      }
    }
    if (isArchived) {
      change({ verb: 'scope.archived', patch: { isArchived } }, last.hash);
    }
    return scope;
  }

  #takeTurn(scope: string, agent: string, after: Hash, isFirst: boolean): Position {
    const { dice, sources } = this.stage;
    if (dice.oneIn(2)) {
      const source = sources.pick();
      sources.change(source);
      sources.record(source, OWNER, { source: 'saved' }, []);
    }
    const text = `See ticket ${dice.below(100_000)}: ${dice.prose(5 + dice.around(25))}`;
    const turn = new PastTurn(this.stage, scope, agentAuthor(agent), text, after);
    if (isFirst) {
      const title = { verb: 'scope.titled', patch: { title: text.slice(0, 60) } } as const;
      turn.add(QUIPU, `scope:${scope}`, title, turn.message);
      const session = { verb: 'session.started', patch: { sessionId: dice.id() } } as const;
      turn.add(QUIPU, partOf(turn.id, 'session'), session, turn.prompt);
      this.#notes.tell(turn);
    }
    turn.speak('turn.thought', dice.around(2));
    for (let calls = dice.around(7) - 1; calls > 0; calls--) {
      turn[dice.pick(['read', 'read', 'edit', 'runCommand'] as const)]();
      if (dice.oneIn(3)) {
        turn.speak('turn.said', dice.around(2));
      }
    }
    this.#doRareThings(turn);
    turn.speak('turn.said', 1 + dice.around(4));
    return turn.end();
  }

  #doRareThings(turn: PastTurn): void {
    const { dice } = this.stage;
    const { agent } = turn;
    if (dice.oneIn(25)) {
      this.#notes.add(turn);
    }
    if (dice.oneIn(8)) {
      const patch = { status: dice.prose(5) };
      const call = turn.useTool('set-status', patch);
      this.#inRoom(agent, `status:${agent.name}`, { verb: 'status.set', patch }, call);
    }
    if (dice.oneIn(20)) {
      const patch = { to: dice.pick(REGULARS), content: dice.prose(dice.around(40)), hops: 0 };
      const mail = `mail:${dice.id()}`;
      const call = turn.useTool('send-message', patch);
      const sent = this.#inRoom(agent, mail, { verb: 'mail.sent', patch }, call);
      this.#inRoom(QUIPU, mail, { verb: 'mail.delivered', patch: {} }, sent);
    }
    if (dice.oneIn(60)) {
      const patch = { rule: `Bash(npm run ${dice.word()})`, scope: turn.scope };
      this.#inRoom(OWNER, `rule:${dice.id()}`, { verb: 'rule.remembered', patch }, turn.prompt);
    }
  }

  #hire(id: string): Hash {
    const patch = { id, name: id, type: 'scripted' };
    const added = this.#inRoom(OWNER, `agent:${id}`, { verb: 'agent.identity', patch });
    this.#added.set(id, added);
    return added;
  }

  #inRoom(author: Author, artifact: string, statement: Statement, ...causes: Hash[]): Hash {
    const draft = { ...statement, author, channel: ROOM_CHANNEL, artifact, causes };
    return this.stage.scribe.write(draft).hash;
  }
}
