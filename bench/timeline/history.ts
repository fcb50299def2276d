import path from 'node:path';
import { ROOT } from '../../scripts/support/paths';
import type { Content } from '../../src/ledger/files/content';
import { draftEdit } from '../../src/ledger/files/draft';
import { FileHistory } from '../../src/ledger/files/history';
import { fileArtifact } from '../../src/ledger/files/patches';
import { Identity } from '../../src/ledger/identity';
import { Ledger, type Author, type Statement } from '../../src/ledger/ledger';
import { ROOM_CHANNEL, type Hash } from '../../src/ledger/record';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { agentAuthor, OWNER, QUIPU } from '../../src/room/authors';
import { ledgerFolder } from '../../src/room/home';

const AGENTS = ['Ada', 'Bob', 'Eve'];
const TURNS_PER_CONVERSATION = 50;
const FILES = 40;
const LINES = 60;
const REPLY = ['I will read the file, ', 'change the one line that is wrong, ', 'and say why.'];

/** Fills a folder's ledger with whole turns, each of which edits a file, up to `count` records. */
export async function writeHistory(folder: string, home: string, count: number): Promise<void> {
  const log = { info: () => undefined, trace: () => undefined, warn: console.warn };
  const identity = await Identity.load(home);
  const directory = ledgerFolder(home, folder);
  const store = await openSqliteStore({ directory, dist: path.join(ROOT, 'dist'), log });
  const ledger = new Ledger(store, identity);
  try {
    const writer = new Writer(ledger, folder);
    for (let turn = 0; writer.count < count; turn++) {
      if (turn % TURNS_PER_CONVERSATION === 0) {
        await ledger.flush();
        writer.openConversation(turn / TURNS_PER_CONVERSATION);
      }
      writer.takeTurn(turn);
    }
  } finally {
    await ledger.close();
  }
}

class Writer {
  count = 0;
  readonly #files = new Map<string, FileHistory>();
  #scope = ROOM_CHANNEL;
  #agent = QUIPU;
  #last: Hash[] = [];

  constructor(
    private readonly ledger: Ledger,
    private readonly folder: string,
  ) {
    for (const id of AGENTS) {
      const patch = { id, name: id, type: 'load' };
      this.#add(OWNER, `agent:${id}`, { verb: 'agent.identity', patch });
    }
  }

  openConversation(number: number): void {
    const agent = AGENTS[number % AGENTS.length] ?? '';
    this.#agent = agentAuthor(agent);
    this.#scope = `talk${number}`;
    const artifact = `scope:${this.#scope}`;
    this.#add(OWNER, artifact, { verb: 'scope.opened', patch: { agent } });
    this.#add(QUIPU, artifact, { verb: 'scope.titled', patch: { title: `Task ${number}` } });
  }

  takeTurn(turn: number): void {
    const name = `src/module${turn % FILES}.ts`;
    const text = `Please mend ${name}, for ticket ${turn}.`;
    this.#add(OWNER, `turn:${turn}`, { verb: 'channel.message', patch: { text } });
    this.#add(QUIPU, `turn:${turn}`, { verb: 'turn.prompted', patch: {} });
    REPLY.forEach((segment, index) => {
      const patch = { offset: REPLY.slice(0, index).join('').length, text: segment };
      this.#add(this.#agent, `text:${turn}/1`, { verb: 'turn.said', patch });
    });
    const id = `call:${turn}/1`;
    const call = { kind: 'edit' as const, paths: [path.join(this.folder, name)], diffs: [] };
    const result = { status: 'completed' as const, output: 'Done. '.repeat(50), diffs: [] };
    this.#add(this.#agent, id, { verb: 'tool.requested', patch: { call } });
    this.#add(QUIPU, id, { verb: 'tool.classified', patch: { verdict: 'allow', rule: 'Edit' } });
    this.#add(this.#agent, id, { verb: 'tool.executed', patch: result });
    this.#edit(name, turn, id);
    const patch = { stopReason: 'end_turn' };
    this.#add(this.#agent, `turn:${turn}`, { verb: 'turn.replied', patch });
  }

  #edit(name: string, turn: number, call: string): void {
    const history = this.#files.get(name) ?? new FileHistory();
    this.#files.set(name, history);
    const before = history.isEmpty
      ? Array.from({ length: LINES }, (_, line) => `// Line ${line}\n`)
      : history.current.content.lines;
    const content: Content = {
      form: { type: 'text', encoding: 'utf8', mode: 0o644 },
      lines: before.with(turn % (LINES - 1), `export const ticket = ${turn};\n`),
    };
    const author = this.#agent;
    const actor = `${author.name}@${this.ledger.home}`;
    const delta = draftEdit(history, actor, content);
    const patch = { ...delta, source: 'tool' as const, scope: this.#scope, call };
    const statement = { verb: 'workspace.edit', patch } as const;
    const place = { channel: ROOM_CHANNEL, artifact: fileArtifact(name) };
    const causes = [...delta.parents, ...this.#last];
    const { hash } = this.ledger.append({ ...statement, ...place, author, causes });
    history.add({ ...statement, hash, actor, role: author.role, time: 0 });
    this.count++;
  }

  #add(author: Author, artifact: string, statement: Statement): void {
    const draft = { ...statement, author, artifact, channel: this.#scope, causes: this.#last };
    this.#last = [this.ledger.append(draft).hash];
    this.count++;
  }
}
