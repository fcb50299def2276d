import type { Files } from '../files';
import type { Finding } from '../finding';
import { notUnderstood } from './rules/judge-invocation';

/** The findings on one line, each once. */
export class Report {
  /** The line may hold commands that were not seen. */
  isObscure = false;
  /** A folder that is there now may be gone by this point of the line. */
  removesFolders = false;
  readonly #findings = new Map<string, Finding>();

  constructor(readonly files: Files) {}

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
      this.#findings.set(JSON.stringify(finding), finding);
    }
  }

  /** For a command that was seen, but not all that it works on. */
  addUnclear(text: string, reason: string): void {
    this.add(notUnderstood(this.files.policy, text, reason));
  }

  /** For text that could run anything. */
  addObscure(text: string, reason: string): void {
    this.isObscure = true;
    this.addUnclear(text, reason);
  }
}
