import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';

const manifestSchema = z.object({ name: z.string(), version: z.string(), license: z.string() });

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** What a package is built from, where its own licence file does not say. */
const CREDITS: Record<string, string> = {
  '@vscode/tree-sitter-wasm':
    'Built from tree-sitter and tree-sitter-bash, Copyright (c) Max Brunsfeld, under the same terms.',
};

/** The licences of the packages that these bundled files come from, which a copy must carry. */
export async function noticesFor(files: string[]): Promise<string> {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = await Promise.all([...folders].sort().map(noticeOf));
  return ['Quipu includes these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`);
}

async function noticeOf(folder: string): Promise<string> {
  const read = (name: string): Promise<string> => readFile(path.join(folder, name), 'utf8');
  const { name, version, license } = manifestSchema.parse(JSON.parse(await read('package.json')));
  const legal = (await readdir(folder)).filter((each) => /^(licen[cs]e|notice)/i.test(each));
  const texts = await Promise.all(legal.map(read));
  return [`${name} ${version} (${license})`, ...texts, CREDITS[name] ?? ''].join('\n\n').trim();
}
