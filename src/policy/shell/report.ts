import { Files } from '../files';
import type { Finding } from '../finding';
import { notUnderstood } from './rules/judge-invocation';

/** The findings on one line, each once. */
export class Report {
  /** The line may hold commands that were not seen. */
  isObscure = false;
  /** A folder that is there now may be gone by this point of the line. */
  removesFolders = false;
  /** A revision may mean another commit by this point of the line. */
  movesRevisions = false;
  readonly #findings = new Map<string, Finding>();
  readonly #ownFiles: Files;
  #files: Files;

  constructor(files: Files) {
    this.#ownFiles = files;
    this.#files = files;
  }

  get files(): Files {
    return this.#files;
  }

  /** Allowed commands come first, so that an allowed line is explained by one, and not by a file. */
  get findings(): Finding[] {
    const all = [...this.#findings.values()];
    const commands = all.filter(
      ({ verdict, subject }) => verdict === 'allow' && subject.startsWith('Bash('),
    );
    return [...new Set([...commands, ...all])];
  }

  add(...findings: (Finding | undefined)[]): void {
    for (const finding of findings.filter((each) => each !== undefined)) {
      if (finding.verdict !== 'allow' || this.#files === this.#ownFiles) {
        this.#findings.set(JSON.stringify(finding), finding);
      }
    }
  }

  /** What `judge` meets needs no allow of its own, so the preset has no say in it. */
  async withOnlyRestrictions(judge: () => Promise<unknown>): Promise<void> {
    const before = this.#files;
    this.#files = new Files({ ...before.policy, preset: 'bypass' }, before.surroundings);
    await judge();
    this.#files = before;
  }

  /** For a command that was seen, but not all that it works on. */
  addUnclear(text: string, reason: string): void {
    this.add(notUnderstood(this.#ownFiles.policy, text, reason));
  }

  /** For text that could run anything. */
  addObscure(text: string, reason: string): void {
    this.isObscure = true;
    this.addUnclear(text, reason);
  }
}
