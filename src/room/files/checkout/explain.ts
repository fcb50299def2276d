import type { Group } from './changes';
import type { CheckoutSite, Switch } from './contract';
import type { Journey } from './git/head';
import { rewritingOf } from './git/placed';
import type { Repositories } from './git/repositories';
import type { Repository } from './git/repository';

export interface Explanation {
  groups: Group[];
  /** Of several repositories that have switched, the first gives the names. */
  switched: Switch | undefined;
}

/** Sorts touched files by repository, and finds what git's own work accounts for in each. */
export async function explain(
  files: string[],
  journeys: Map<Repository, Journey | undefined>,
  { site, repositories }: { site: Pick<CheckoutSite, 'folder'>; repositories: Repositories },
): Promise<Explanation> {
  const byRepository = repositories.group(files);
  const inRepositories = new Set([...byRepository.values()].flat());
  const groups: Group[] = [{ files: files.filter((file) => !inRepositories.has(file)) }];
  let switched: Switch | undefined;

  for (const repository of new Set([...journeys.keys(), ...byRepository.keys()])) {
    const group: Group = { repository, files: byRepository.get(repository) ?? [] };
    groups.push(group);
    const journey = journeys.get(repository);
    if (!journey) {
      continue;
    }
    const { from, to, legs, isOtherBranch } = journey;
    const where = { folder: site.folder, touched: group.files };
    const { fileCount, placements } = await rewritingOf(repository, legs, where);
    // A nested repository's mere change of name is seen too late to be news.
    if (fileCount > 0 || (isOtherBranch && repository === repositories.around(site.folder))) {
      switched ??= { from, to, fileCount: 0 };
      switched.fileCount += fileCount;
    }
    if (fileCount > 0 || legs.some(({ type }) => type === 'rewrite')) {
      group.placements = placements;
    }
  }
  return { groups: groups.filter((group) => group.files.length > 0), switched };
}
