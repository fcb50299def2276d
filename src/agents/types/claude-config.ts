import path from 'node:path';
import { homeOf, projectFolders } from './config-files';

/** The user's, and then those of the folder and of each one above it in its repository. */
export function claudeSettingsFiles(folder: string, env: NodeJS.ProcessEnv): string[] {
  const home = env.CLAUDE_CONFIG_DIR ?? path.join(homeOf(env), '.claude');
  const inProject = projectFolders(folder).flatMap((place) =>
    ['settings.json', 'settings.local.json'].map((name) => path.join(place, '.claude', name)),
  );
  return [path.join(home, 'settings.json'), ...inProject];
}
