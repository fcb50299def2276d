import which from 'which';

/** The first of these names on PATH, or of these absolute paths, that is a program. */
export async function lookUp(candidates: string[]): Promise<string | undefined> {
  for (const candidate of candidates) {
    const found = await which(candidate, { nothrow: true });
    if (found) {
      return found;
    }
  }
  return undefined;
}
