// usage: start.ts [--browser] [--prepare]
// Opens the sample project in an editor that has Quipu installed, in a profile of its own.
// --browser passes over desktop VS Code. --prepare only makes the profile, which F5 opens.
import { parseArgs } from 'node:util';
import { serveInBrowser } from './start/browser';
import { findDesktop, openOnDesktop } from './start/desktop';
import { prepareProfile } from './start/profile';
import { announce, runMain, runScript } from './support/run';

runMain(async () => {
  const { values } = parseArgs({
    options: { browser: { type: 'boolean' }, prepare: { type: 'boolean' } },
  });
  const profile = await prepareProfile();
  if (values.prepare) {
    return;
  }
  announce('Building Quipu');
  await runScript('package');
  const desktop = values.browser ? undefined : await findDesktop();
  await (desktop ? openOnDesktop(desktop, profile) : serveInBrowser(profile));
});
