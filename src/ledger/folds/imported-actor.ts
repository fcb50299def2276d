const MARK = '/imported';

/**
 * Authority is local, and a record that came by import was not made here, even if this home's key
 * signed it. So folds see its actor as one of a home that has no key, and every check of "is this
 * ours?" fails by itself. `Query.home` does the same for reads.
 */
export function actorForFolds({ actor, imported }: { actor: string; imported?: boolean }): string {
  return imported && !actor.endsWith(MARK) ? `${actor}${MARK}` : actor;
}

/** For the actor of a record as folds see it. */
export function isImportedFrom(home: string, actor: string): boolean {
  return actor.endsWith(`@${home}${MARK}`);
}

/** The fingerprint in a home as folds see it, and whether it stands for imported records. */
export function splitHome(home: string): { fingerprint: string; isImported: boolean } {
  const isImported = home.endsWith(MARK);
  return { fingerprint: isImported ? home.slice(0, -MARK.length) : home, isImported };
}
