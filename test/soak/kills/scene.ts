import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { system } from '../../../src/agents/process/systems/current';
import { readAll } from '../../../src/ledger/reader';
import type { Store } from '../../../src/ledger/store';
import { verify } from '../../../src/ledger/verify';
import { readStoredLedger } from '../../../src/room/data/stored-ledger';
import { newId } from '../../../src/room/ids';
import { Shell } from '../../cli/shell';
import { isAlive } from '../../support/alive';
import { Chat } from '../../support/room';
import { DIST } from '../../support/sandbox';
import { filesBelow, linesOf } from '../support/listing';
import type { Aim, Phase } from './aims';
import { liveAndDie, type Death, type Programs } from './life';
import { commandOf, RUNS_LOG, VERSIONS } from './work';

const TORN_WRITE = /journal end(s|ed) in an unfinished write/;

/** One room, whose holder is killed again and again, and what must hold of it after each kill. */
export class Scene {
  readonly #site = new Shell();
  readonly #acknowledgements = path.join(this.#site.root, 'acknowledged');
  /** In the environment of every process that descends from a victim. */
  readonly #marker = `QUIPU_SOAK_${newId()}`;
  readonly #acknowledged: string[] = [];
  readonly #everyOrphan = new Set<string>();
  #scope: string;
  #lives = 0;
  #records = 0;
  /** The processes that outlived the last victim. */
  #orphans: string[] = [];

  constructor(private readonly programs: Programs) {}

  async begin(): Promise<void> {
    this.#site.configure({ 'quipu.permissions': { allow: ['Edit(**)'], ask: ['Bash'] } });
    const room = await this.#site.open();
    await (await Chat.begin(room)).ask('huge 1');
    this.#scope = (await Chat.begin(room)).scope;
    await room.close();
    this.#records = await this.#read((store) => store.count());
  }

  /** Answers with what the kill has interrupted, if that shows. */
  async kill(aim: Aim): Promise<Phase[]> {
    const { folder, home, settings } = this.#site;
    const env = { ...this.#site.env, [this.#marker]: '1' };
    const job = { folder, home, dist: DIST, env, settings, scope: this.#scope };
    const before = this.#unfinishedFiles();
    const death = await liveAndDie(
      this.programs,
      { ...job, life: ++this.#lives, acknowledgements: this.#acknowledgements },
      aim,
    );
    // The agent ends when its input does, and may be writing a file until then.
    await expect.poll(() => this.#site.pids.slice(-2).filter(isAlive), { interval: 5 }).toEqual([]);

    expect(death.warnings.filter((warning) => !TORN_WRITE.test(warning))).toEqual([]);
    await this.#checkProcesses(death);
    this.#checkFiles();
    const hasCutAppend = await this.#read((store) => this.#checkLedger(store));
    const unfinished = this.#unfinishedFiles().filter((file) => !before.includes(file));
    return phasesOf(death, unfinished, hasCutAppend);
  }

  /** Goes on as a user would. Answers with how many of each thing have been checked. */
  async end() {
    const site = this.#site;
    const reads = this.#roundFiles().map((file) => `read ${file}`);
    expect(await site.quipu('ask', [...reads, 'say Done.'].join('\n'))).toMatchObject({
      code: 0,
      stdout: 'Done.\n',
    });
    expect(await site.quipu('verify')).toMatchObject({ code: 0, stderr: '' });
    expect(await this.#running(), 'processes left behind').toEqual([]);

    const records = await site.records();
    const edited = records.flatMap(({ verb, patch, target }) =>
      verb === 'workspace.edit' && patch.source === 'tool' ? target.artifact.slice(5) : [],
    );
    expect(edited.filter((file) => this.#versionOf(file) !== 'merged')).toEqual([]);
    expect(readdirSync(site.folder).filter((name) => name.startsWith('.'))).toEqual([]);
    const runs = linesOf(site.file(RUNS_LOG));
    const orphans = this.#everyOrphan.size;
    return { records: records.length, commands: runs.length, merges: edited.length, orphans };
  }

  /** Answers whether a write was cut short, or has reached the disk without being acknowledged. */
  async #checkLedger(store: Store): Promise<boolean> {
    const added = linesOf(this.#acknowledgements);
    // The kill may have torn its last line, which the next victim must not continue.
    rmSync(this.#acknowledgements, { force: true });
    const acknowledged = this.#acknowledged;
    acknowledged.push(...added);
    const found = new Set((await store.get(acknowledged)).map(({ hash }) => hash));
    expect(
      acknowledged.filter((hash) => !found.has(hash)),
      'lost records',
    ).toEqual([]);
    const { records, faults } = await verify(store);
    expect(faults).toEqual([]);
    await this.#checkRuns(store);

    const expected = this.#records + added.length;
    expect(records).toBeGreaterThanOrEqual(expected);
    this.#records = records;
    const isTorn = this.#site.warnings.splice(0).some((warning) => TORN_WRITE.test(warning));
    return records > expected || isTorn;
  }

  async #checkRuns(store: Store): Promise<void> {
    const runs = linesOf(this.#site.file(RUNS_LOG));
    expect(runs, 'no command runs twice').toEqual([...new Set(runs)]);
    const approvals = await readAll(store, { verbs: ['tool.approved'] });
    const artifacts = approvals.map(({ target }) => target.artifact);
    const requests = await readAll(store, { verbs: ['tool.requested'], artifacts });
    const approved = JSON.stringify(requests.map(({ patch }) => patch));
    const unapproved = runs.filter((round) => !approved.includes(commandOf(round)));
    expect(unapproved, 'commands that ran with no approval on disk').toEqual([]);
  }

  #checkFiles(): void {
    expect(
      this.#roundFiles().filter((file) => !this.#versionOf(file)),
      'torn files',
    ).toEqual([]);
  }

  async #checkProcesses({ wasOpen }: Death): Promise<void> {
    const running = await this.#running();
    const overlooked = running.filter((each) => wasOpen && this.#orphans.includes(each));
    expect(overlooked, 'processes that opening the room did not end').toEqual([]);
    this.#orphans = running;
    running.forEach((each) => this.#everyOrphan.add(each));
  }

  async #running(): Promise<string[]> {
    const all = await system.list(this.#marker);
    return all.filter(({ marked }) => marked).map(({ pid, started }) => `${pid}@${started}`);
  }

  #read<Result>(read: (store: Store) => Promise<Result>): Promise<Result> {
    return readStoredLedger(this.#site.options, read);
  }

  #roundFiles(): string[] {
    return readdirSync(this.#site.folder).filter((name) => name.startsWith('round-'));
  }

  #versionOf(file: string): string | undefined {
    const text = readFileSync(this.#site.file(file), 'utf8');
    return Object.keys(VERSIONS).find((version) => VERSIONS[version] === text);
  }

  /** Each with its time, since a later crash may leave one of the same name. */
  #unfinishedFiles(): string[] {
    const { root } = this.#site;
    return filesBelow(root)
      .filter((name) => /\.(draft|quipu-tmp)$/.test(name))
      .map((name) => `${name} ${statSync(path.join(root, name)).mtimeMs}`);
  }
}

/** There may be several, since the store's thread works beside the room's. */
function phasesOf(death: Death, unfinished: string[], hasCutAppend: boolean): Phase[] {
  const hasLeft = (pattern: RegExp) => unfinished.some((name) => pattern.test(name));
  const signs: [Phase, boolean][] = [
    ['quipu export', death.hasCutExport],
    ['write-back', hasLeft(/\.quipu-tmp /)],
    ['sealing', hasLeft(/\/volumes\//)],
    ['checkpoint', hasLeft(/\/ledger\/[^/]*\.draft /)],
    ['opening', !death.wasOpen],
    ['append', hasCutAppend || hasLeft(/\/patches\//)],
  ];
  return signs.filter(([, isShown]) => isShown).map(([phase]) => phase);
}
