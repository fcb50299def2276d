import { execFileSync } from 'node:child_process';
import { policySite } from '../support';

export const BYPASS = { preset: 'bypass' };
export const STRICT = { preset: 'strict' };

/** One case on each line. `⏎` stands for a line break inside a case. */
export function lines({ raw }: TemplateStringsArray) {
  return raw
    .join('')
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('§', '$'))
    .filter(Boolean);
}

/** A repository whose `.env` is ignored. Lines are only judged here, never run. */
export function shellSite(files: Record<string, string> = {}, links: Record<string, string> = {}) {
  const site = policySite({
    files: {
      '.env': 'SECRET=made-up\n',
      '.env.example': 'SECRET=\n',
      '.gitignore': '.env\nbuild\n',
      '.vscode/settings.json': '{}\n',
      'README.md': 'text\n',
      'package.json': '{}\n',
      'src/app.ts': 'text\n',
      'src/lib/util.ts': 'text\n',
      'build/out.js': 'text\n',
      '~/.ssh/config': 'made-up\n',
      '~/.npmrc': 'made-up\n',
      '~/notes.txt': 'text\n',
      ...files,
    },
    links,
  });
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: site.folder, env: site.env, stdio: 'pipe' });
  git('init');
  git('add', '.');

  const judge = (command: string, user?: unknown) => site.decide({ kind: 'shell', command }, user);

  /** The lines that do not get `verdict`, each with what it got instead. */
  async function otherThan(verdict: string, commands: string[], user?: unknown) {
    const others = [];
    for (const command of commands) {
      const decision = await judge(command, user);
      if (decision.verdict !== verdict) {
        others.push(`${command} → ${decision.verdict}: ${decision.subject}, ${decision.rule}`);
      }
    }
    return others;
  }

  return { ...site, git, judge, otherThan };
}
