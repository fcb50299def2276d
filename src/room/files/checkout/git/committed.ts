import path from 'node:path';
import { BUILD_OUTPUT } from '../names';
import type { Repository } from './repository';

interface Listing {
  stamp: string;
  madeAt: number;
  paths: Promise<Set<string>>;
}

const LIST = [
  ...['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'],
  ...[...BUILD_OUTPUT].map((name) => `--exclude=${name}/`),
];

/** What git tracks though it is ignored or looks like build output, and the folders on the way. */
export class Committed {
  readonly #listings = new WeakMap<Repository, Listing>();

  /** Asks git again only if the index has changed, or the ignore rules have since it was asked. */
  async has(repository: Repository, file: string, rulesChangedAt: number): Promise<boolean> {
    const stamp = repository.stamp('index');
    let listing = this.#listings.get(repository);
    if (listing?.stamp !== stamp || listing.madeAt <= Math.min(rulesChangedAt, Date.now())) {
      listing = { stamp, madeAt: Date.now(), paths: list(repository) };
      this.#listings.set(repository, listing);
    }
    return (await listing.paths).has(file);
  }
}

async function list(repository: Repository): Promise<Set<string>> {
  const paths = new Set([repository.top]);
  for (const name of (await repository.fields(LIST)) ?? []) {
    for (let at = path.join(repository.top, name); !paths.has(at); at = path.dirname(at)) {
      paths.add(at);
    }
  }
  return paths;
}
