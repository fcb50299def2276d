import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { expect, onTestFinished, test, type TestContext } from 'vitest';
import { put } from '../../support/files';
import { SmallDisk } from './small-disk';
import { cannotStage, firstThatWorks } from './staging';
import { expectClearError, User } from './user';

type Protect = (user: User, context: TestContext) => Promise<(isProtected: boolean) => void>;

const byMode: Protect = async (user, context) => {
  if (process.platform === 'win32') {
    cannotStage(context, 'modes on folders');
  }
  if (process.getuid() === 0) {
    // In a user namespace of its own, root still owns its files but is bound by their modes.
    const trial = ['unshare', '--user', 'true'];
    user.wrapper = firstThatWorks(context, 'a user other than root', [trial]).slice(0, -1);
  }
  const chmod = (mode: string) => void execFileSync('chmod', ['-R', mode, user.home]);
  onTestFinished(() => chmod('u+w'));
  return (isProtected) => chmod(isProtected ? 'u-w' : 'u+w');
};

const byMount: Protect = async (user, context) => {
  const disk = await SmallDisk.over(user.home, context);
  cpSync(user.settingsFile, disk.file('settings.json'));
  user.wrapper = disk.wrapper(user.folder);
  return (isProtected) => disk.remount(isProtected ? 'ro' : 'rw');
};

test.for([
  { how: 'by its modes', stage: byMode, cause: /permission is denied.*QUIPU_HOME/ },
  { how: 'by its mount', stage: byMount, cause: /file system is read-only.*QUIPU_HOME/ },
])('a home that is read-only $how can be read, and says why not more', async (row, context) => {
  const user = new User();
  const protect = await row.stage(user, context);
  protect(true);
  expectClearError(await user.ask('say Never.'), row.cause);
  protect(false);
  await user.ask(put('a.txt', 'one\n'));
  const { stdout: before } = await user.quipu('export');

  protect(true);
  expectClearError(await user.goOn('run echo ran> ran.txt'), row.cause);
  expect(existsSync(user.file('ran.txt'))).toBe(false);
  expect(await user.quipu('export')).toEqual({ code: 0, stdout: before, stderr: '' });
  const told = { code: 0, stdout: expect.stringContaining('put a.txt'), stderr: '' };
  expect(await user.quipu('why', 'a.txt:1')).toEqual(told);
  await user.expectSound();

  protect(false);
  expect(await user.goOn('say Again.')).toMatchObject({ code: 0, stdout: 'Again.\n' });
});
