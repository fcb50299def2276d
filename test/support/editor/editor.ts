import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { format } from 'node:util';
import { chromium as playwright, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, vi } from 'vitest';
import { chromium } from '../../../scripts/setup/programs';
import { deferred } from '../../../src/common/deferred';
import { ROOT } from '../sandbox';
import { CodeServer, type Settings } from './code-server';
import { describeWindow } from './describe-window';
import { sampleFocusEvery } from './focus-sampling';
import { whilePaused } from './processes';
import { reachThroughTooltips } from './tooltips';
import { PATIENCE, Workbench } from './workbench';

export interface EditorOptions {
  settings?: Settings;
  /** Added to the scrubbed environment. */
  env?: Record<string, string>;
  asksForTrust?: boolean;
}

/** One editor for all the tests of a file, since starting it takes seconds. */
export function useEditor(
  options: (editor: Editor) => EditorOptions | Promise<EditorOptions>,
): Editor {
  const editor = new Editor();
  let failed: string | undefined;
  beforeAll(async () => editor.start(await options(editor)));
  afterAll(() => editor.stop());
  beforeEach(({ task, onTestFailed, skip }) => {
    // They would time out one by one in the window that it left, and bury the cause in the log.
    skip(failed !== undefined, `It follows "${failed}", which has failed.`);
    onTestFailed(async () => {
      failed = task.name;
      await editor.latestWindow?.screenshot(`failed ${task.name}`);
      // Of a run in CI only the log is kept.
      const [error] = task.result?.errors ?? [];
      if (error && editor.latestWindow) {
        error.message += `\nThe window shows:\n${await describeWindow(editor.latestWindow.page)}`;
      }
    });
  });
  return editor;
}

/** code-server and Chromium, with a throw-away home and nothing of the user's environment. */
export class Editor {
  readonly root = realpathSync.native(mkdtempSync(path.join(os.tmpdir(), 'quipu-editor-')));
  readonly quipuHome = path.join(this.root, 'quipu');
  readonly env = {
    PATH: [path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter),
    HOME: this.folder('home'),
    TMPDIR: this.folder('tmp'),
    QUIPU_HOME: this.quipuHome,
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    EXTENSIONS_GALLERY: '{}',
  };
  latestWindow: Workbench | undefined;
  #server: CodeServer | undefined;
  #browser: Browser | undefined;

  get server(): CodeServer {
    return started(this.#server);
  }

  async start({ settings = {}, env, asksForTrust = false }: EditorOptions): Promise<void> {
    const { root } = this;
    this.#server = await CodeServer.start({
      root,
      env: { ...this.env, ...env },
      settings,
      asksForTrust,
    });
    this.#browser = await playwright.launch({
      executablePath: await chromium(),
      args: ['--disable-gpu'],
      env: this.env,
    });
  }

  /** Makes a folder that lasts as long as the editor, with these files in it. */
  folder(name: string, files: Record<string, string> = {}): string {
    const folder = path.join(this.root, name);
    mkdirSync(folder, { recursive: true });
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
      writeFileSync(path.join(folder, file), text);
    }
    return folder;
  }

  /** Opens a window on a folder, on a `.code-workspace` file, or on nothing. */
  async open(target?: string): Promise<Workbench> {
    const kind = target?.endsWith('.code-workspace') ? 'workspace' : 'folder';
    const query = new URLSearchParams(target ? { [kind]: target } : { ew: 'true' });
    const page = await this.#newPage();
    const window = new Workbench(page);
    this.latestWindow = window;
    if (process.env.PAGE_SLOWDOWN) {
      await window.slowDown(Number(process.env.PAGE_SLOWDOWN));
    }
    await window.load(`${this.server.origin}/?${query}`);
    return window;
  }

  /** Ends the extension hosts as a crash would. VS Code starts new ones by itself. */
  async killExtensionHosts(): Promise<void> {
    const before = this.server.extensionHosts();
    before.forEach((pid) => process.kill(pid, 'SIGKILL'));
    await vi.waitUntil(
      () => this.server.extensionHosts().some((pid) => !before.includes(pid)),
      PATIENCE,
    );
  }

  /** What the user does meanwhile reaches the extension hosts all at once. */
  whileHostsPause(act: () => Promise<void>): Promise<void> {
    return whilePaused(this.server.extensionHosts(), act);
  }

  /** VS Code can neither read nor write a file meanwhile. Extensions can, and go on. */
  whileFilesPause(act: () => Promise<void>): Promise<void> {
    return whilePaused(this.server.fileServers(), act);
  }

  /** Runs a module that exports `run()` in the extension host, as @vscode/test-electron does. */
  async runInHost(suite: string, folder: string): Promise<{ code: number; output: string }> {
    const page = await this.#newPage();
    const lines: string[] = [];
    const exit = deferred<number>();
    await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => {
      lines.push(format(...args));
    });
    await page.exposeFunction('codeAutomationExit', exit.resolve);
    const remote = `vscode-remote://${new URL(this.server.origin).host}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', `${remote}${ROOT}`],
      ['extensionTestsPath', `${remote}${suite}`],
    ]);
    await page.goto(`${this.server.origin}/?${new URLSearchParams({ folder, payload })}`);
    const code = await exit.promise;
    await page.close();
    return { code, output: lines.join('\n') };
  }

  async stop(): Promise<void> {
    // The server goes first, while all that it started can still be found below it.
    this.#server?.stop();
    await this.#browser?.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  async #newPage(): Promise<Page> {
    const page = await started(this.#browser).newPage({ viewport: { width: 1280, height: 860 } });
    page.setDefaultTimeout(PATIENCE.timeout);
    await reachThroughTooltips(page);
    if (process.env.FOCUS_INTERVAL) {
      await sampleFocusEvery(page, Number(process.env.FOCUS_INTERVAL));
    }
    return page;
  }
}

function started<Part>(part: Part | undefined): Part {
  if (!part) {
    throw new Error('The editor has not started.');
  }
  return part;
}
