import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { ROOT } from './paths';

const manifestSchema = z.object({ name: z.string(), version: z.string(), license: z.string() });

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
/** Shiki's licence is not that of the grammars and themes which it collects. */
const GRAMMAR_OR_THEME = /@shikijs\/(?:langs|themes)\/dist\/(.+)\.mjs$/;
const LICENCE_SECTION = /^#+ *licen[cs]e\s*$([^]*)/im;

/** What the packages' own files do not say. A line "Covers: a, b" names whom a text stands for. */
const ADDITIONS = ['embedded.txt', 'grammars.txt'];

interface Notice {
  name: string;
  title: string;
  terms: string[];
}

/** The licences of all that these bundled files come from, which a copy must carry. */
export async function noticesFor(files: string[]): Promise<string> {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = await Promise.all([...folders].sort().map(noticeOf));
  const additions = await Promise.all(
    ADDITIONS.map((name) => readFile(path.join(ROOT, 'scripts', 'notices', name), 'utf8')),
  );
  const covered = additions.flatMap(namesCoveredBy);
  const uncovered = [
    ...notices.filter(({ terms }) => terms.length === 0).map(({ name }) => name),
    ...files.flatMap((file) => GRAMMAR_OR_THEME.exec(file)?.[1] ?? []),
  ].filter((name) => !covered.includes(name));
  if (uncovered.length > 0) {
    throw new Error(`Add the licence of ${uncovered.join(', ')} to a file in scripts/notices.`);
  }

  const texts = new Set(notices.map(({ title, terms }) => [title, ...terms].join('\n\n')));
  return ['Quipu includes these packages.', ...texts, ...additions]
    .map((text) => text.trim())
    .join(`\n\n${'-'.repeat(80)}\n\n`);
}

async function noticeOf(folder: string): Promise<Notice> {
  const read = (name: string): Promise<string> => readFile(path.join(folder, name), 'utf8');
  const { name, version, license } = manifestSchema.parse(JSON.parse(await read('package.json')));
  const files = (await readdir(folder)).sort();
  const readAll = (pattern: RegExp): Promise<string[]> =>
    Promise.all(files.filter((file) => pattern.test(file)).map(read));

  const inFiles = await readAll(/^(licen[cs]e|notice)/i);
  const inReadme = (await readAll(/^readme\.md$/i)).flatMap(
    (text) => LICENCE_SECTION.exec(text)?.[1]?.trim() ?? [],
  );
  const terms = inFiles.length > 0 ? inFiles : inReadme;
  return { name, title: `${name} ${version} (${license})`, terms };
}

function namesCoveredBy(text: string): string[] {
  return [...text.matchAll(/^Covers: (.+)$/gm)].flatMap(([, names = '']) => names.split(', '));
}
