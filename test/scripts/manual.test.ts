// Holds README.md and docs/ to the files, headings, commands and settings that exist.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../support/sandbox';

interface Contributions {
  commands: { title: string; category?: string }[];
  configuration: { properties: Record<string, unknown> };
}

const contributes: Contributions = JSON.parse(read('package.json')).contributes;
const pages = ['README.md', ...filesIn('docs').filter((file) => file.endsWith('.md'))];
const nodesByPage = new Map(pages.map((page) => [page, nodesIn(parse(read(page)))]));

describe.each(pages)('%s', (page) => {
  it('links only to files and headings that exist', () => {
    expect(relativeLinksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
  });

  it('calls commands by their present titles', () => {
    const titles = contributes.commands.map(({ category, title }) => `${category}: ${title}`);

    expect(commandsOf(page).filter((command) => !titles.includes(command))).toEqual([]);
  });
});

it('has a way from the README to every page', () => {
  const linked = relativeLinksOf('README.md').map((link) => fileOf('README.md', link));

  expect(pages.filter((page) => !linked.includes(page))).toEqual(['README.md']);
});

it('shows every image, since each goes into the VSIX', () => {
  const shown = pages.flatMap((page) => relativeLinksOf(page).map((link) => fileOf(page, link)));

  expect(filesIn('docs/images').filter((image) => !shown.includes(image))).toEqual([]);
});

it('names every setting', () => {
  const named = new Set(pages.flatMap((page) => read(page).match(/quipu(\.\w+)+/g) ?? []));
  const settings = Object.keys(contributes.configuration.properties);

  expect(settings.filter((setting) => !named.has(setting))).toEqual([]);
});

it('would notice a broken link or a command', () => {
  expect(resolves('docs/cli.md', '../README.md#credits')).toBe(true);
  expect(resolves('docs/cli.md', '../README.md#debits')).toBe(false);
  expect(resolves('docs/cli.md', 'README.md')).toBe(false);
  expect(commandsOf('README.md')).toContain('Quipu: New Conversation');
});

function relativeLinksOf(page: string): string[] {
  return nodesOf(page)
    .flatMap((node) => ('url' in node ? [node.url] : []))
    .filter((url) => !URL.canParse(url));
}

function commandsOf(page: string): string[] {
  return nodesOf(page)
    .filter(({ type }) => type === 'strong')
    .map(textOf)
    .filter((text) => text.startsWith('Quipu: '));
}

function resolves(page: string, link: string): boolean {
  const file = fileOf(page, link);
  const anchor = link.split('#').at(1);
  return anchor ? anchorsOf(file).includes(anchor) : existsSync(path.join(ROOT, file));
}

function fileOf(page: string, link: string): string {
  const [file] = link.split('#');
  return file ? path.posix.join(path.posix.dirname(page), file) : page;
}

/** As GitHub makes them, which numbers a heading that comes again. */
function anchorsOf(page: string): string[] {
  const slugs = nodesOf(page)
    .filter(({ type }) => type === 'heading')
    .map((heading) => textOf(heading).toLowerCase().replaceAll(' ', '-'))
    .map((slug) => slug.replaceAll(/[^\p{L}\p{N}_-]/gu, ''));
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((each) => each === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function textOf(parent: Nodes): string {
  return nodesIn(parent)
    .map((node) => ('value' in node ? node.value : ''))
    .join('')
    .replaceAll(/\s+/g, ' ');
}

function nodesOf(page: string): Nodes[] {
  return nodesByPage.get(page) ?? [];
}

function nodesIn(node: Nodes): Nodes[] {
  return [node, ...('children' in node ? node.children.flatMap(nodesIn) : [])];
}

function parse(markdown: string): Nodes {
  return fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
}

function filesIn(folder: string): string[] {
  return readdirSync(path.join(ROOT, folder)).map((name) => `${folder}/${name}`);
}

function read(file: string): string {
  return readFileSync(path.join(ROOT, file), 'utf8');
}
