import { expect } from 'vitest';
import { portable } from '../../src/ledger/portable';
import type { Entry } from '../../src/ledger/record';
import type { SharedRoom } from '../../src/room/remote/shared-room';
import { Shell, type Run } from '../cli/shell';
import { SHARED_ROOM } from '../support/peers';
import type { Database } from '../support/postgres';
import { until } from '../support/room';

/** A member who works on the command line, in a home and a folder of their own. */
export class Machine extends Shell {
  /** A client of `quipu serve`, which holds the room and does all the syncing. */
  room: SharedRoom;
  server: Run;

  constructor(
    readonly name: string,
    { url }: Database,
  ) {
    super('--tools');
    this.configure({ 'quipu.team.room': SHARED_ROOM, 'quipu.team.name': name });
    this.variables.QUIPU_LEDGER_URL = url;
  }

  async serve(): Promise<void> {
    this.server = this.start('serve');
    await this.server.shows('Serving the room');
    this.room = await this.join();
  }

  /** The client leaves first, or it would take the room over. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    await this.room.close();
    this.server.child.kill(signal);
    await this.server.ended;
  }

  /** Runs a command that must succeed, and answers with its stdout. */
  async stdoutOf(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.quipu(...args);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  async status() {
    return JSON.parse(await this.stdoutOf('team', '--json'));
  }

  /** What `quipu timeline --json` prints, without the marks that are this machine's own. */
  async entries(): Promise<Entry[]> {
    return (await this.timeline()).map(portable);
  }
}

/** Starts `quipu serve` on each. The first founds the room, and admits the others. */
export async function serveTeam(machines: Machine[]): Promise<void> {
  const [founder, ...others] = machines;
  await founder.serve();
  await inSync(founder);
  await Promise.all(others.map((machine) => machine.serve()));
  await inSync(...machines);
  for (const { room } of others) {
    const { me } = await until(() => room.view.members);
    await founder.room.run({ type: 'admitMember', home: me.home });
  }
  await inSync(...machines);
}

/** Each then holds all that any of them held. */
export async function inSync(...machines: Machine[]): Promise<void> {
  for (const { room } of [...machines, ...machines]) {
    const { isSynced, sharing } = await room.run({ type: 'syncNow', patienceMs: 60_000 });
    expect(isSynced, JSON.stringify(sharing)).toBe(true);
  }
}
