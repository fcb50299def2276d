import { remembered } from '../../common/remembered';
import { signerOf } from '../members/roles';
import { readEntries } from '../reader';
import { understand, type Entry } from '../record';
import type { Store } from '../store';
import { leadsOutside } from './unsafe-path';

const LONGEST_FOLDER = 1024;

/** Up from the room's folder, or on Windows to another drive. */
const WAY_OUT = /^(?:(?:\.\.\/)+|(?=[a-z]:\/))(.+)$/is;

/** Reads them when it is first asked, and keeps that answer. */
export function worktreesIn(store: Store): () => Promise<Worktrees> {
  return remembered(async () => {
    const worktrees = new Worktrees();
    const identities = await readEntries(store, { verbs: ['agent.identity'] });
    identities.forEach((entry) => worktrees.learn(entry));
    return worktrees;
  });
}

/** The folders in which members have said that their agents work, such as worktrees beside a room. */
export class Worktrees {
  /** By home. No record has the place of its room, so a path may spell any ending of a folder. */
  readonly #endings = new Map<string, Set<string>>();

  /** Answers whether the entry names such a folder. */
  learn(entry: Entry): boolean {
    const record = entry.verb === 'agent.identity' && !entry.unverified && understand(entry);
    const folder = record && record.verb === 'agent.identity' ? record.patch.folder : undefined;
    if (!folder || folder.length > LONGEST_FOLDER || !/^([/\\]|[a-z]:)/i.test(folder)) {
      return false;
    }
    const home = signerOf(entry);
    const endings = this.#endings.get(home) ?? new Set();
    const names = folder.split(/[/\\]/).filter((name) => name !== '' && name !== '..');
    names.forEach((_, index) => endings.add(`${names.slice(index).join('/')}/`));
    this.#endings.set(home, endings);
    return true;
  }

  /** Whether a path in one of that home's records is of a file in such a folder. */
  hold(home: string, path: string): boolean {
    const rest = WAY_OUT.exec(path)?.[1];
    return [...(this.#endings.get(home) ?? [])].some(
      (ending) => rest?.startsWith(ending) && !leadsOutside(rest.slice(ending.length)),
    );
  }
}
