import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { endLeftovers } from '../../src/agents/process/leftovers';
import { spawnTree, type ProcessTree } from '../../src/agents/process/tree';
import { codeServer } from '../setup/programs';
import { interruption } from '../support/interruption';
import { VSIX } from '../support/paths';
import { announce, run } from '../support/run';
import type { Profile } from './profile';

const HOST = '127.0.0.1';
/** A browser keeps the window's layout and the sign-in by port. */
const USUAL_PORT = 8377;

const QUIET = [
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-getting-started-override',
];
const PLAIN = ['--disable-workspace-trust', '--disable-proxy', '--ignore-last-opened'];

/** code-server lets these outrank its configuration. */
const OVERRIDES = /^(PASSWORD|HASHED_PASSWORD|PORT|LOG_LEVEL)$/;

/** Serves the editor on loopback behind a password, until Ctrl-C. */
export async function serveInBrowser(profile: Profile): Promise<void> {
  const command = await codeServer();
  const config = path.join(profile.folder, 'code-server.yaml');
  const password = await keptPassword(config);
  const flags = [...profile.flags, '--config', config];
  const env = Object.fromEntries(
    Object.entries(profile.env).filter(([name]) => !OVERRIDES.test(name)),
  );
  const notes = path.join(profile.folder, 'processes');
  await endLeftovers(notes);

  announce(`Installing Quipu into a profile of its own, ${profile.folder}`);
  await run([command, ...flags, '--install-extension', VSIX, '--force'], { env });

  const port = (await isFree(USUAL_PORT)) ? USUAL_PORT : 0;
  const args = [...flags, ...QUIET, ...PLAIN, '--bind-addr', `${HOST}:${port}`, profile.workspace];
  await interruption(async (signal) => {
    const interrupted = once(signal, 'abort');
    const server = await spawnTree({ command, args, cwd: profile.workspace, env, notes });
    const log = followLog(server, (address) => printWelcome(address, password));
    await Promise.race([server.exited, interrupted]);
    await server.end();
    if (!signal.aborted) {
      throw new Error(`code-server ended by itself:\n${log.join('\n')}`);
    }
  });
}

/** In a private file, because any user can read a command line. */
async function keptPassword(config: string): Promise<string> {
  const before = existsSync(config) ? await readFile(config, 'utf8') : '';
  const password = /^password: '(\w+)'$/m.exec(before)?.[1] ?? randomBytes(12).toString('hex');
  await writeFile(config, `auth: password\npassword: '${password}'\n`, { mode: 0o600 });
  return password;
}

async function isFree(port: number): Promise<boolean> {
  const probe = createServer().listen(port, HOST);
  try {
    await once(probe, 'listening');
  } catch {
    return false;
  }
  await once(probe.close(), 'close');
  return true;
}

/** Answers with a list that always holds the server's last lines. */
function followLog(server: ProcessTree, onListening: (address: string) => void): string[] {
  const lines: string[] = [];
  for (const input of [server.stdout, server.stderr]) {
    createInterface({ input }).on('line', (line) => {
      lines.push(line);
      lines.splice(0, lines.length - 20);
      const address = /HTTP server listening on (http:\S+)/.exec(line)?.[1];
      if (address) {
        onListening(address);
      }
    });
  }
  return lines;
}

function printWelcome(address: string, password: string): void {
  console.log(`
Quipu is ready. Open it in a browser and send any message to the demo agent.
"Quipu: Get Started" in the command palette leads through the rest.

  Address:   ${address}
  Password:  ${password}

Ctrl-C ends it.`);
}
