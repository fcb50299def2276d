import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { postgresBin } from '../../../scripts/setup/postgres';

const NOBODY = 65534;

/** A way not to be root, whom PostgreSQL refuses. */
interface Account {
  prefix: string[];
  uid?: number;
  gid?: number;
}

/** The second is for a root who cannot become another, as in a namespace that maps only root. */
const OTHER_THAN_ROOT: Account[] = [
  { prefix: [], uid: NOBODY, gid: NOBODY },
  { prefix: ['unshare', '--user', `--map-user=${NOBODY}`, `--map-group=${NOBODY}`] },
];

export interface Launch {
  program: string;
  args: string[];
  options: { cwd: string; env: NodeJS.ProcessEnv; uid?: number; gid?: number };
}

/** PostgreSQL's programs, run under an account that they accept. */
export class Programs {
  private constructor(
    readonly bin: string,
    private readonly account: Account,
  ) {}

  static async find(): Promise<Programs> {
    const bin = await postgresBin();
    const accounts = process.getuid?.() === 0 ? OTHER_THAN_ROOT : [{ prefix: [] }];
    const usable = accounts.map((each) => new Programs(bin, each)).find((each) => each.version());
    if (!usable) {
      throw new Error(`No account but root can run the PostgreSQL in ${bin}.`);
    }
    return usable;
  }

  version(): string | undefined {
    const { program, args, options } = this.launch('postgres', ['--version']);
    const { status, stdout } = spawnSync(program, args, { ...options, encoding: 'utf8' });
    return status === 0 ? stdout : undefined;
  }

  launch(name: string, given: string[]): Launch {
    const { prefix, ...ids } = this.account;
    const [program = name, ...args] = [...prefix, path.join(this.bin, name), ...given];
    const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, LC_ALL: 'C' };
    return { program, args, options: { cwd: tmpdir(), env, ...ids } };
  }

  async run(name: string, given: string[]): Promise<void> {
    const { program, args, options } = this.launch(name, given);
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    const complaint = text(child.stderr).catch(() => '');
    // On Windows a server inherits the pipe from pg_ctl, so it stays open after a start.
    const [code] = (await once(child, 'exit')) as [number | null];
    if (code !== 0) {
      throw new Error(`${name} failed. ${await complaint}`);
    }
  }

  /** Gives the account a folder with all that is in it. */
  handOver(folder: string): void {
    const { uid } = this.account;
    if (uid === undefined) {
      return;
    }
    for (const name of ['.', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })]) {
      chownSync(path.join(folder, name), uid, uid);
    }
  }
}
