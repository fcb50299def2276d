import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { GitPluginError, simpleGit } from 'simple-git';
import { findProgram, type FoundProgram } from '../../agents/locate/find';
import { system } from '../../agents/process/systems/current';
import { messageOf } from '../../common/errors';
import { realPath } from '../permissions/real-path';

const LONGEST_SILENCE_MINUTES = 5;
const LOCK_RETRIES = 5;
const LOCK_RETRY_MS = 200;
/** A hook may leave a process behind that keeps git's output open. */
const LAST_OUTPUT_MS = 1000;

/** Looking for git can take a login shell. */
const programs = new WeakMap<NodeJS.ProcessEnv, Promise<FoundProgram | undefined>>();

interface Call {
  input?: Buffer;
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** One working tree, through simple-git. That waits 50 ms after a command which prints nothing. */
export class Git {
  private constructor(
    private readonly program: FoundProgram,
    readonly top: string,
  ) {}

  /** Undefined if git is not installed, or the folder is in no repository. */
  static async around(folder: string, env: NodeJS.ProcessEnv): Promise<Git | undefined> {
    const { signal } = new AbortController();
    const finding = programs.get(env) ?? findProgram('git', { env, signal });
    programs.set(env, finding);
    const program = await finding;
    if (!program) {
      return undefined;
    }
    try {
      // Only its words tell a missing repository from one that it refuses to use.
      const inEnglish = { env: { LC_ALL: 'C' } };
      const top = await new Git(program, folder).run(['rev-parse', '--show-toplevel'], inEnglish);
      return new Git(program, realPath(top.replace(/\r?\n$/, '')));
    } catch (error) {
      if (messageOf(error).includes('not a git repository')) {
        return undefined;
      }
      throw error;
    }
  }

  /** What git prints. Any exit code but zero is thrown. */
  async run(args: string[], call: Call = {}): Promise<string> {
    for (let retries = 0; ; retries++) {
      try {
        return await this.#spawn(args, call);
      } catch (error) {
        if (retries === LOCK_RETRIES || !messageOf(error).includes('index.lock')) {
          throw error;
        }
        await sleep(LOCK_RETRY_MS);
      }
    }
  }

  /** For more files than a command line holds. */
  runOn(names: string[], args: string[], signal?: AbortSignal): Promise<string> {
    const input = Buffer.from(names.map(literal).join('\0'));
    return this.run([...args, '--pathspec-from-file=-', '--pathspec-file-nul'], { input, signal });
  }

  async #spawn(args: string[], { input, env: added, signal }: Call): Promise<string> {
    const marker = `QUIPU_GIT_${randomBytes(8).toString('hex').toUpperCase()}`;
    const env = { ...this.program.env, ...added, [marker]: '1' };
    const git = simpleGit({
      baseDir: this.top,
      binary: this.program.path,
      // The program and the environment are the owner's own, and so are the hooks.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      unsafe: {
        allowUnsafeCustomBinary: true,
        allowUnsafeConfigEnvCount: true,
        allowAbbreviatedOptions: true,
      },
      abort: signal,
      timeout: { block: LONGEST_SILENCE_MINUTES * 60_000 },
      completion: { onExit: LAST_OUTPUT_MS },
      input: () => input,
      // By itself it takes a failure for a success, unless something was written to stderr.
      errors: (error, { exitCode, stdOut }) =>
        error ?? (exitCode === 0 ? undefined : silentFailure(args, Buffer.concat(stdOut))),
    });
    try {
      return await git.env(env).raw(args);
    } catch (error) {
      if (!signal?.aborted && !(error instanceof GitPluginError && error.plugin === 'timeout')) {
        throw error;
      }
      await endHooks(marker);
      const reason = signal?.aborted ? '' : ` after ${LONGEST_SILENCE_MINUTES} silent minutes`;
      throw new Error(`Git was stopped${reason}.`, { cause: error });
    }
  }
}

/** Not by `GIT_LITERAL_PATHSPECS`, which would also change the patterns in hooks. */
export function literal(name: string): string {
  return `:(literal)${name}`;
}

function silentFailure([command]: string[], output: Buffer): Error {
  const hint = command === 'commit' ? ' A hook may have refused it.' : '';
  return new Error(output.toString().trim() || `git ${command} failed without a message.${hint}`);
}

/** A git that is stopped leaves its hooks running. */
async function endHooks(marker: string): Promise<void> {
  const pids = (await system.list(marker)).filter(({ marked }) => marked).map(({ pid }) => pid);
  if (pids.length > 0) {
    await system.signal(pids, 'SIGTERM');
  }
}
