import { execFile } from 'node:child_process';
import os from 'node:os';
import { findProgram, type FoundProgram } from '../../agents/locate/find';
import { messageOf } from '../../common/errors';
import { FIELDS, parseStanding, type Standing } from './standing';

export type Finding = { standing: Standing } | { failure: string };

export interface Inquiry {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onFinding: (url: string, finding: Finding) => void;
}

interface Outcome {
  stdout: string;
  stderr: string;
  failure?: string;
}

const AT_ONCE = 4;
const LIMIT_MS = 30_000;
/** Either of the first two would have gh put colours in its JSON. */
const PLAIN = { CLICOLOR_FORCE: undefined, GH_FORCE_TTY: undefined, GH_PROMPT_DISABLED: '1' };

/**
 * Asks the GitHub CLI how pull requests stand. Answers with the reason if it leaves some out.
 *
 * The links come from agents, and gh sends `GH_ENTERPRISE_TOKEN` to whatever host a link names. So
 * it hears only of those on a host that it is signed in to.
 */
export async function askGh(urls: string[], inquiry: Inquiry): Promise<string | undefined> {
  const { env, signal, onFinding } = inquiry;
  const gh = await findProgram('gh', { env, signal });
  if (!gh) {
    return 'Install the GitHub CLI (gh) to see titles, states and checks.';
  }
  const signedIn = await signedInHosts(gh, signal);
  const queue = urls.filter((url) => signedIn.includes(hostOf(url)));
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (let url = queue.shift(); url !== undefined; url = queue.shift()) {
        onFinding(url, findingOf(await run(gh, ['pr', 'view', url, '--json', FIELDS], signal)));
      }
    }),
  );
  const others = [...new Set(urls.map(hostOf))].filter((host) => !signedIn.includes(host));
  return others.length > 0
    ? `No states: gh is offline or not signed in to ${others.join(', ')}.`
    : undefined;
}

/** Read from its prose, since `--json` is recent. All of that goes to stderr if one host fails. */
async function signedInHosts(gh: FoundProgram, signal: AbortSignal): Promise<string[]> {
  const { stdout, stderr } = await run(gh, ['auth', 'status'], signal);
  const hosts = `${stdout}\n${stderr}`.match(/(?<=^\s*\S+ Logged in to )\S+/gm) ?? [];
  return hosts.map((host) => host.toLowerCase());
}

function findingOf({ stdout, failure }: Outcome): Finding {
  try {
    return failure === undefined ? { standing: parseStanding(stdout) } : { failure };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

async function run(gh: FoundProgram, args: string[], signal: AbortSignal): Promise<Outcome> {
  const env = { ...gh.env, ...PLAIN };
  // Away from any repository, whose remotes and settings have no say in this.
  const options = { cwd: os.homedir(), env, signal, timeout: LIMIT_MS, windowsHide: true };
  const outcome = await new Promise<Outcome>((resolve) => {
    execFile(gh.path, args, options, (error, stdout, stderr) => {
      const [words = ''] = stderr.trim().split('\n');
      const cause = error?.killed ? 'gh did not answer in time.' : words || error?.message;
      resolve({ stdout, stderr, failure: error ? cause : undefined });
    });
  });
  signal.throwIfAborted();
  return outcome;
}

function hostOf(url: string): string {
  return new URL(url).host;
}
