import { readFile } from 'node:fs/promises';
import path from 'node:path';

export const BUILD_FACTS_FILE = 'build.json';

/** What the build has read from the source, so that nobody has to keep it current by hand. */
export interface BuildFacts {
  /** A hash of the source. Two builds with one version number may fold differently. */
  source: string;
  /** Quipu's own words, which a conversation's rows may show though no record holds them. */
  rowWords: string;
  /** The same for the sentences of the story. */
  storyWords: string;
}

export async function readBuildFacts(dist: string): Promise<BuildFacts> {
  return JSON.parse(await readFile(path.join(dist, BUILD_FACTS_FILE), 'utf8')) as BuildFacts;
}
