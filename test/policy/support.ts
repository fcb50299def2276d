import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Call } from '../../src/ledger/call';
import { classify } from '../../src/policy/classify';
import { explain } from '../../src/policy/explain';
import { Files } from '../../src/policy/files';
import { buildPolicy } from '../../src/policy/policy';
import { surroundingsOf } from '../../src/room/permissions/surroundings';
import { DIST, tempFolder } from '../support/sandbox';

/** Names are relative to the project, and `~/` starts in the home folder around it. */
interface Layout {
  files?: Record<string, string>;
  links?: Record<string, string>;
  variables?: Record<string, string>;
}

/** Real folders to judge calls in: a home, with a project and Quipu's own folder inside. */
export function policySite({ files = {}, links = {}, variables = {} }: Layout = {}) {
  const root = tempFolder();
  const home = path.join(root, 'home');
  const folder = path.join(home, 'project');
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, ...variables };
  const surroundings = surroundingsOf({ folder, home: path.join(home, '.quipu'), dist: DIST, env });

  function at(name: string) {
    return name.startsWith('~') ? path.join(home, name.slice(1)) : path.resolve(folder, name);
  }

  function prepare(name: string) {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    return at(name);
  }

  mkdirSync(folder, { recursive: true });
  Object.entries(files).forEach(([name, text]) => writeFileSync(prepare(name), text));
  Object.entries(links).forEach(([name, target]) => symlinkSync(at(target), prepare(name)));

  /** `call` is as an agent makes it, or as a person writes it: `Bash(ls)`. */
  function decide(call: Call | string, user?: unknown, ...repository: unknown[]) {
    const policy = buildPolicy({ user, repository, remembered: [] });
    const files = new Files(policy, surroundings);
    return typeof call === 'string' ? explain(call, [files]) : classify(call, files);
  }

  async function verdict(call: Call | string, user?: unknown, ...repository: unknown[]) {
    return (await decide(call, user, ...repository)).verdict;
  }

  return { root, home, folder, env, surroundings, at, decide, verdict };
}
