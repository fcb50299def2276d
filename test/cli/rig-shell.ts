import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { profile } from '../support/rig';
import { Shell, type Outcome } from './shell';

/** A shell in a project that has a rig. */
export class RigShell extends Shell {
  constructor(files: Record<string, string>) {
    super();
    this.configure({ 'quipu.rig.retrySeconds': 0 });
    this.write({ ...profile({ tools: 'read, edit, bash' }), ...files });
  }

  write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(this.file(name)), { recursive: true });
      writeFileSync(this.file(name), text);
    }
  }

  commit(): void {
    const identity = 'git config user.name Test && git config user.email test@example.test';
    const command = `git init -q -b main && ${identity} && git add . && git commit -qm Begin`;
    execSync(command, { cwd: this.folder, env: this.env });
  }

  untilIdle(...flags: string[]): Promise<Outcome> {
    return this.quipu('rig', 'run', '--until-idle', ...flags);
  }

  /** The names of the strands that a knot's tie-off has a section for. */
  tiedOff(knot: string): string[] {
    const text = readFileSync(this.file(`rig/tie-offs/main-loom/tie-off-${knot}.md`), 'utf8');
    return [...text.matchAll(/^## .* triggered by \w+ (.*)$/gm)].map(([, file]) =>
      path.basename(file),
    );
  }
}
