import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify, parse } from 'jsonc-parser';
import { ROOT, TOOLS } from '../support/paths';

/** An editor's state, apart from the user's own. It is kept between runs. */
export interface Profile {
  folder: string;
  /** The copy of the sample project. */
  workspace: string;
  /** The flags that make VS Code or code-server use this profile. */
  flags: string[];
  env: NodeJS.ProcessEnv;
}

const SETTINGS = {
  'quipu.defaultAgentType': 'demo',
  'quipu.openOnStartup': true,
  'security.workspace.trust.enabled': false,
  'workbench.startupEditor': 'none',
  // The editor's own chat would open beside Quipu's and take the focus.
  'chat.disableAIFeatures': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  // The sample's copy lies inside Quipu's own repository.
  'git.openRepositoryInParentFolders': 'never',
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'update.showReleaseNotes': false,
};

/** Set in an editor's terminal, these would hand the new window over to that editor. */
const OUTER_EDITOR = /^(VSCODE_|ELECTRON_|CODE_SERVER_)/;

export async function prepareProfile(folder = path.join(TOOLS, 'try')): Promise<Profile> {
  const data = path.join(folder, 'data');
  const workspace = path.join(folder, 'sample');
  await mkdir(path.join(data, 'User'), { recursive: true, mode: 0o700 });
  await addMissingSettings(path.join(data, 'User', 'settings.json'));
  await copySampleOnce(workspace);
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER_EDITOR.test(name));
  return {
    folder,
    workspace,
    flags: ['--user-data-dir', data, '--extensions-dir', path.join(folder, 'extensions')],
    env: { ...Object.fromEntries(inherited), QUIPU_HOME: path.join(folder, 'home') },
  };
}

/** Keeps what the user has changed, such as the agent type, and their comments. */
async function addMissingSettings(file: string): Promise<void> {
  let text = existsSync(file) ? await readFile(file, 'utf8') : '{}\n';
  const present = Object.keys((parse(text) as object | undefined) ?? {});
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  for (const [key, value] of Object.entries(SETTINGS)) {
    if (!present.includes(key)) {
      text = applyEdits(text, modify(text, [key], value, { formattingOptions }));
    }
  }
  await writeFile(file, text);
}

async function copySampleOnce(workspace: string): Promise<void> {
  if (!existsSync(workspace)) {
    const partial = `${workspace}.partial`;
    await rm(partial, { recursive: true, force: true });
    await cp(path.join(ROOT, 'examples', 'sample'), partial, { recursive: true });
    await rename(partial, workspace);
  }
}
