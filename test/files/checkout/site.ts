import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Snapshot } from '../../../src/ledger/files/snapshot';
import { openCheckout } from '../../../src/room/files/checkout/checkout';
import type { Checkout, CheckoutSite, Switch } from '../../../src/room/files/checkout/contract';
import type { Bounds } from '../../../src/room/files/checkout/watch/tree';
import { tempFolder } from '../../support/sandbox';

/** A real folder with a home of its own, so that nobody's git configuration counts. */
export class Site {
  readonly folder = tempFolder();
  readonly home = tempFolder();
  readonly env = {
    PATH: process.env.PATH,
    HOME: this.home,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_EDITOR: 'true',
    GIT_AUTHOR_NAME: 'Ada',
    GIT_AUTHOR_EMAIL: 'ada@example.test',
    GIT_COMMITTER_NAME: 'Ada',
    GIT_COMMITTER_EMAIL: 'ada@example.test',
  };

  constructor(files: Record<string, string> = {}) {
    this.write(files);
  }

  static committed(files: Record<string, string>): Site {
    const site = new Site(files);
    site.run('git init -q -b main && git add -Af && git commit -qm first');
    return site;
  }

  path(name: string): string {
    return path.join(this.folder, name);
  }

  write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  run(command: string): string {
    const options = { cwd: this.folder, env: this.env, stdio: 'pipe' } as const;
    return execFileSync('sh', ['-c', command], options).toString().trim();
  }

  open(overrides: Partial<CheckoutSite> = {}, bounds?: Bounds): Checkout {
    const site = {
      folder: this.folder,
      scratch: path.join(this.home, 'scratch'),
      env: this.env,
      log: { info: () => undefined, warn: () => undefined, trace: () => undefined },
      isDenied: async (file: string) => path.basename(file) === '.env',
      ...overrides,
    };
    const checkout = openCheckout(site, bounds);
    onTestFinished(() => checkout.close());
    return checkout;
  }

  async watch(overrides?: Partial<CheckoutSite>): Promise<Watched> {
    const checkout = this.open(overrides);
    await checkout.watch();
    const take = async (): Promise<Taken> => {
      const { files, switched } = await checkout.takeChanges();
      const entries = files.map(({ file, earlier }) => [
        path.relative(this.folder, file),
        describe(earlier),
      ]);
      return { files: Object.fromEntries(entries), switched };
    };
    const after = (command: string): Promise<Taken> => {
      this.run(command);
      return take();
    };
    return { checkout, take, after };
  }
}

export interface Watched {
  checkout: Checkout;
  take: () => Promise<Taken>;
  /** Runs a shell command and takes the changes. */
  after: (command: string) => Promise<Taken>;
}

/** Each file's earlier text, or a word in brackets. */
export interface Taken {
  files: Record<string, string>;
  switched: Switch | undefined;
}

function describe(snapshot: Snapshot | undefined): string {
  switch (snapshot?.type) {
    case 'file':
      return snapshot.bytes.toString();
    case 'link':
      return `(link to ${snapshot.target})`;
    default:
      return `(${snapshot?.type ?? 'unknown'})`;
  }
}
