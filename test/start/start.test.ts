import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { chromium as playwright, type Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { chromium, codeServer } from '../../scripts/setup/programs';
import { deferred } from '../../src/common/deferred';
import { copyOfCheckout } from '../scripts/checkout';
import { Workbench } from '../support/editor/workbench';
import { tempFolder } from '../support/sandbox';

it('npm start leads to a fixed bug, ends on Ctrl-C, and keeps it all for the next run', async () => {
  const checkout = copyOfCheckout();
  const profile = path.join(checkout, '.tools', 'try');
  const home = tempFolder();
  const page = await newPage(home);
  const window = new Workbench(page);
  const { panel } = window;

  const first = await npmStart(checkout, home);
  await page.goto(first.address);
  await page.locator('input[type=password]').fill(first.password);
  await page.keyboard.press('Enter');
  await panel.send('Fix the bug');
  for (const call of ['bill.js', 'node --test']) {
    await panel.prompts.filter({ hasText: call }).waitFor();
    await panel.button('Allow').click();
  }
  await panel.reply('The tests pass');
  await panel.idle();
  await window.screenshot('npm start');
  await first.pressCtrlC();

  expect(readFileSync(path.join(profile, 'sample', 'bill.js'), 'utf8')).toContain(
    'person < leftOver',
  );
  expect(statSync(path.join(profile, 'code-server.yaml')).mode & 0o077).toBe(0);
  expect(existsSync(path.join(home, '.quipu'))).toBe(false);
  expect(readdirSync(path.join(profile, 'processes'))).toEqual([]);
  await expect(fetch(first.address)).rejects.toThrow();

  await page.goto('about:blank');
  const second = await npmStart(checkout, home);
  expect(second.password).toBe(first.password);
  await page.goto(second.address);
  await panel.reply('The tests pass');
}, 600_000);

async function npmStart(checkout: string, home: string) {
  const env = {
    HOME: home,
    PATH: process.env.PATH,
    CODE_SERVER: await codeServer(),
    EXTENSIONS_GALLERY: '{}',
  };
  // In a group of its own, as a shell would run it.
  const npm = spawn('npm', ['start', '--', '--browser'], { cwd: checkout, env, detached: true });
  const closed = once(npm, 'close');
  const pressCtrlC = async () => {
    if (npm.exitCode === null && npm.signalCode === null) {
      process.kill(-(npm.pid as number), 'SIGINT');
    }
    await closed;
  };
  onTestFinished(pressCtrlC);

  const welcome = deferred<{ address: string; password: string }>();
  let output = '';
  for (const stream of [npm.stdout, npm.stderr]) {
    stream.on('data', (chunk: Buffer) => {
      output += chunk.toString();
      const [, address, password] =
        /Address: +(http:\/\/127\.0\.0\.1:\S+)\s+Password: +(\S+)\n/.exec(output) ?? [];
      if (address && password) {
        welcome.resolve({ address, password });
      }
    });
  }
  npm.on('close', () => welcome.reject(new Error(`npm start ended early:\n${output}`)));
  return { ...(await welcome.promise), pressCtrlC };
}

async function newPage(home: string): Promise<Page> {
  const browser = await playwright.launch({
    executablePath: await chromium(),
    args: ['--disable-gpu'],
    env: { HOME: home },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  page.setDefaultTimeout(120_000);
  return page;
}
