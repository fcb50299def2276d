import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { chromium as playwright, type Browser, type Frame, type Page } from 'playwright-core';
import { chromium, codeServer } from '../../scripts/setup/programs';
import type { AgentDetails } from '../../src/ledger/agent';
import { CodeServer, type Settings } from '../../test/support/editor/code-server';
import { furnish } from '../../test/support/editor/furnish';
import { packageBare } from './bare/package';

const PATIENCE_MS = 120_000;

interface BenchSite {
  root: string;
  origin: string;
  home: string;
  settings: Settings;
}

/** A window of code-server with Quipu and the bare chat installed, and the probes in every frame. */
export async function withWindow(
  use: (window: BenchWindow) => Promise<void>,
  prepare?: (root: string) => Promise<void>,
): Promise<void> {
  const root = realpathSync.native(mkdtempSync(path.join(os.tmpdir(), 'quipu-bench-')));
  const folder = path.join(root, 'project');
  mkdirSync(folder);
  const env = {
    PATH: [path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter),
    HOME: root,
    QUIPU_HOME: path.join(root, 'quipu'),
    EXTENSIONS_GALLERY: '{}',
  };
  let server: CodeServer | undefined;
  let browser: Browser | undefined;
  try {
    await prepare?.(root);
    const { vsix, agent } = await packageBare(path.join(root, 'bare'));
    const install = [
      '--extensions-dir',
      path.join(root, 'extensions'),
      '--install-extension',
      vsix,
    ];
    await promisify(execFile)(await codeServer(), install, { env });
    const settings = {
      'quipu.defaultAgentType': 'load',
      'quipu.agentServers': { load: { command: process.execPath, args: [agent] } },
    };
    server = await CodeServer.start({ root, env, settings, asksForTrust: false });
    const executablePath = await chromium();
    browser = await playwright.launch({ executablePath, args: ['--disable-gpu'], env });
    const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(await bundleProbes(path.join(__dirname, 'probes/main.ts')));
    const window = new BenchWindow(page, {
      root,
      origin: server.origin,
      home: env.QUIPU_HOME,
      settings,
    });
    await window.openFolder(folder);
    await use(window);
  } finally {
    server?.stop();
    await browser?.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

export class BenchWindow {
  folder = '';

  constructor(
    readonly page: Page,
    private readonly site: BenchSite,
  ) {}

  async openFolder(folder: string): Promise<void> {
    this.folder = folder;
    await this.page.goto(`${this.site.origin}/?${new URLSearchParams({ folder }).toString()}`);
    await this.ready();
  }

  /** Leaves the present folder for a new one, whose room has these agents. */
  openFolderWith(agents: AgentDetails[]): Promise<void> {
    const { settings } = this.site;
    return this.openNewFolder((folder, home) => furnish({ folder, home, settings, agents }));
  }

  /** Leaves the present folder for a new one, once that has been prepared. */
  async openNewFolder(prepare: (folder: string, home: string) => Promise<void>): Promise<void> {
    const folder = mkdtempSync(path.join(this.site.root, 'project-'));
    await prepare(folder, this.site.home);
    await this.openFolder(folder);
  }

  async ready(): Promise<void> {
    await this.page.waitForFunction(
      `performance.getEntriesByName('code/didLoadExtensions').length > 0`,
    );
    await settle(3000);
  }

  async command(title: string): Promise<void> {
    const { page } = this;
    await page.locator('.command-center-center').click();
    await page.locator('.quick-input-box input').fill(`>${title}`);
    await page
      .locator('.quick-input-list .label-name')
      .filter({ hasText: new RegExp(`^${title}$`) })
      .click();
  }

  /** The page of the webview that has such an element. */
  async frameWith(selector: string): Promise<Frame> {
    const deadline = Date.now() + PATIENCE_MS;
    while (Date.now() < deadline) {
      for (const frame of this.page.frames()) {
        // A frame can go away while it is asked.
        if (
          await frame
            .locator(selector)
            .isVisible()
            .catch(() => false)
        ) {
          return frame;
        }
      }
      await sleep(250);
    }
    throw new Error(`No webview shows ${selector}.`);
  }
}

/** Lets the work of the last step end, so that it is not counted in the next. */
export function settle(ms = 1000): Promise<void> {
  return sleep(ms);
}

export async function bundleProbes(file: string): Promise<string> {
  const { outputFiles } = await build({ entryPoints: [file], bundle: true, write: false });
  return outputFiles.map(({ text }) => text).join('');
}
