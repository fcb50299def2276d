import { BUILT_IN_TYPES } from '../../src/agents/catalog';
import { messageOf } from '../../src/common/errors';
import { Interrupted } from '../support/interruption';
import { announce } from '../support/run';
import { postgresBin } from './postgres';
import {
  chromium,
  codeServer,
  ip,
  node22,
  openssl,
  ps,
  realAgentBin,
  ripgrep,
  unshare,
} from './programs';

export type Project = 'core' | 'editor' | 'real-agents';

type Needs = Record<string, () => Promise<string>>;

const LINUX = process.platform === 'linux';
const EDITOR: Needs = {
  'code-server': codeServer,
  Chromium: chromium,
  PostgreSQL: postgresBin,
  ...(LINUX && { ip, unshare }),
};
const AGENTS: Needs = Object.fromEntries(
  Object.entries(BUILT_IN_TYPES)
    .filter(([, entry]) => entry.package)
    .map(([type, entry]) => [entry.title, () => realAgentBin(type)]),
);

/** The programs that each vitest project runs. */
const NEEDS: Record<Project, Needs> = {
  core: { PostgreSQL: postgresBin, openssl, ...(LINUX && { ps, ip, unshare }) },
  editor: EDITOR,
  'real-agents': { ...EDITOR, ripgrep, 'Node 22': node22, ...AGENTS },
};

/** Goes on past a failure, so that one run names everything that is left to the user. */
export async function setUp(projects: Project[]): Promise<void> {
  const needs = new Map(projects.flatMap((project) => Object.entries(NEEDS[project])));
  const failures = new Set<string>();
  for (const [title, provide] of needs) {
    try {
      announce(`${title}: ${await provide()}`);
    } catch (error) {
      if (error instanceof Interrupted) {
        throw error;
      }
      failures.add(messageOf(error));
    }
  }
  if (failures.size > 0) {
    throw new Error(['Set-up is not complete.', ...failures].join('\n\n'));
  }
}
