import os from 'node:os';
import path from 'node:path';
import { lookUp } from '../setup/look-up';
import { VSIX } from '../support/paths';
import { announce, run, type Command } from '../support/run';
import type { Profile } from './profile';

const IN_MAC_APP = 'Visual Studio Code.app/Contents/Resources/app/bin/code';

const CANDIDATES = [
  'code',
  'code-insiders',
  'codium',
  '/usr/share/code/bin/code',
  '/snap/bin/code',
  path.join('/Applications', IN_MAC_APP),
  path.join(os.homedir(), 'Applications', IN_MAC_APP),
  path.join(os.homedir(), 'AppData/Local/Programs/Microsoft VS Code/bin/code.cmd'),
  'C:/Program Files/Microsoft VS Code/bin/code.cmd',
];

/** A VS Code that can open a window here, with a profile that we choose. */
export async function findDesktop(): Promise<string | undefined> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return undefined;
  }
  for (const candidate of CANDIDATES) {
    const program = await lookUp([candidate]);
    if (program && !isRemoteControl(program)) {
      return program;
    }
  }
  return undefined;
}

export async function openOnDesktop(program: string, profile: Profile): Promise<void> {
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const code: Command = [program, ...profile.flags, ...asRoot];
  announce(`Installing Quipu into a profile of its own, ${profile.folder}`);
  await run([...code, '--install-extension', VSIX, '--force'], { env: profile.env });
  announce(
    'Opening the sample project. Send any message to the demo agent, or run "Quipu: Get Started".',
  );
  await run([...code, profile.workspace], { env: profile.env });
}

/** Over SSH and in WSL, `code` steers the user's own editor, and would install Quipu into that. */
function isRemoteControl(program: string): boolean {
  const onWindowsSide = process.env.WSL_DISTRO_NAME !== undefined && program.startsWith('/mnt/');
  return onWindowsSide || program.includes('remote-cli');
}
