import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeServer } from '../../../scripts/setup/programs';
import { VSIX } from '../../../scripts/support/paths';
import { descendantsOf, kill, type Process } from './processes';

export type Settings = Record<string, unknown>;

export interface ServerOptions {
  /** Where the server keeps all of its state. */
  root: string;
  env: Record<string, string>;
  settings: Settings;
  /** Leaves Workspace Trust on, so that every folder starts out untrusted. */
  asksForTrust: boolean;
}

/** Nothing that takes the focus, adds to what is typed, covers the window or wants a network. */
const QUIET: Settings = {
  'chat.disableAIFeatures': true,
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'editor.autoSurround': 'never',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'window.confirmBeforeClose': 'never',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.editor.useModal': 'off',
  'workbench.enableExperiments': false,
  // A test opens the next list before the last page has loaded, and a page takes the focus as it does.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

const FLAGS = [
  '--bind-addr=127.0.0.1:0',
  '--auth=none',
  '--disable-getting-started-override',
  '--disable-proxy',
  '--disable-telemetry',
  '--disable-update-check',
  '--ignore-last-opened',
  // A closing page says goodbye if it gets the time. Without one, its host would live for hours.
  '--reconnection-grace-time=20',
];

/** A real VS Code server on loopback, with quipu.vsix installed. */
export class CodeServer {
  private constructor(
    readonly origin: string,
    private readonly pid: number,
    private readonly settingsFile: string,
  ) {}

  static async start({ root, env, settings, asksForTrust }: ServerOptions): Promise<CodeServer> {
    const program = await codeServer();
    const data = path.join(root, 'data');
    const folders = ['--user-data-dir', data, '--extensions-dir', path.join(root, 'extensions')];
    const settingsFile = path.join(data, 'User/settings.json');
    mkdirSync(path.dirname(settingsFile), { recursive: true });
    writeFileSync(settingsFile, JSON.stringify({ ...QUIET, ...settings }));
    await promisify(execFile)(program, [...folders, '--install-extension', VSIX], { env });

    const trust = asksForTrust ? [] : ['--disable-workspace-trust'];
    const child = spawn(program, [...folders, ...FLAGS, ...trust], { env, cwd: root });
    const origin = await originOf(child);
    if (child.pid === undefined) {
      throw new Error('code-server has no process id.');
    }
    return new CodeServer(origin, child.pid, settingsFile);
  }

  get settings(): Settings {
    return JSON.parse(readFileSync(this.settingsFile, 'utf8'));
  }

  extensionHosts(): number[] {
    return this.#hosts().map(({ pid }) => pid);
  }

  /** The process that serves files to a window is the one that starts its extension host. */
  fileServers(): number[] {
    return this.#hosts().map(({ parent }) => parent);
  }

  stop(): void {
    [this.pid, ...descendantsOf(this.pid).map(({ pid }) => pid)].forEach(kill);
  }

  #hosts(): Process[] {
    return descendantsOf(this.pid).filter(({ command }) =>
      command.includes('--type=extensionHost'),
    );
  }
}

function originOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer): void => {
      output += chunk.toString();
      const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (origin) {
        resolve(origin);
      }
    };
    server.stdout?.on('data', read);
    server.stderr?.on('data', read);
    server.on('error', reject);
    server.on('exit', () => reject(new Error(`code-server exited:\n${output}`)));
  });
}
