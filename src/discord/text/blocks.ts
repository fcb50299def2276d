import type { List, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { attempt } from '../../common/attempt';
import { printable } from '../../common/text';
import { SPOKEN, unmistakable } from './lookalikes';
import { fence, withoutFences } from './markup';
import { proseLines } from './prose';
import { runsOf, sourceOf, type Run } from './runs';
import { tableLines } from './table';
import { wrapped } from './wrap';

/** What is best kept in one message. Any one of its lines fits a message. */
export interface Block {
  lines: string[];
  /** Makes some or all of its lines stand alone, as a fence does. */
  render: (lines: string[]) => string;
  /** No empty line comes before it. */
  isTight?: boolean;
}

interface Setting {
  source: string;
  room: number;
  isQuoted: boolean;
  /** Of the lists that it is in. */
  indent: string;
}

const MAX_INDENT = 12;
/** Quotes and lists within each other, which would take the parser seconds. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){100}/m;

/**
 * An agent's Markdown in Discord's dialect. It is written afresh from the syntax tree, with all text
 * escaped, so that only what is written here has a meaning there.
 */
export function blocksOf(source: string, room: number): Block[] {
  // Nesting can also overflow the stack.
  const parsed = TOO_DEEP.test(source) ? undefined : attempt(() => parse(source, room));
  return parsed ?? [codeOf(printable(source).split('\n'), '', room)];
}

function parse(source: string, room: number): Block[] {
  const tree = fromMarkdown(source, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  return blocksOfAll(tree.children, { source, room, isQuoted: false, indent: '' });
}

function blocksOfAll(nodes: RootContent[], setting: Setting): Block[] {
  return nodes.flatMap((node) => blocksOfNode(node, setting));
}

function blocksOfNode(node: RootContent, setting: Setting): Block[] {
  const { source, room } = setting;
  if (node.type === 'paragraph') {
    return [proseOf(runsOf(node.children, source), setting)];
  }
  if (node.type === 'heading') {
    // Discord has three levels.
    return node.depth <= 3
      ? [proseOf(runsOf(node.children, source), setting, `${'#'.repeat(node.depth)} `)]
      : [proseOf(runsOf(node.children, source, ['**']), setting)];
  }
  if (node.type === 'blockquote') {
    return blocksOfAll(node.children, { ...setting, isQuoted: true });
  }
  if (node.type === 'list') {
    return blocksOfList(node, setting);
  }
  if (node.type === 'code') {
    return [codeOf(printable(node.value).split('\n'), node.lang ?? '', room)];
  }
  if (node.type === 'table') {
    const lines = tableLines(node, source);
    const isRepeated = lines.length > 2 && lines.slice(0, 2).join('').length < room / 3;
    return [codeOf(lines.slice(isRepeated ? 2 : 0), '', room, isRepeated ? lines.slice(0, 2) : [])];
  }
  return [proseOf([{ kind: 'text', text: sourceOf(node, source), marks: [] }], setting)];
}

function blocksOfList(list: List, setting: Setting): Block[] {
  const { source, indent } = setting;
  return list.children.flatMap(({ children, checked }, index) => {
    const bullet = list.ordered ? `${(list.start ?? 1) + index}. ` : '- ';
    const box = typeof checked === 'boolean' ? (checked ? '☑ ' : '☐ ') : '';
    const inner = { ...setting, indent: (indent + ' '.repeat(bullet.length)).slice(0, MAX_INDENT) };
    const [first] = children;
    const lead = first?.type === 'paragraph' ? runsOf(first.children, source) : undefined;
    const rest = blocksOfAll(children.slice(lead ? 1 : 0), inner);
    return [
      { ...proseOf(lead ?? [], setting, bullet + box, inner.indent), isTight: index > 0 },
      ...rest.map((block) => ({ ...block, isTight: true })),
    ];
  });
}

/** `opener` begins the first line, and `hanging` the others. */
function proseOf(runs: Run[], setting: Setting, opener = '', hanging = setting.indent): Block {
  const quote = setting.isQuoted ? '> ' : '';
  const first = quote + setting.indent + opener;
  const others = quote + hanging;
  const room = setting.room - Math.max(first.length, others.length) - SPOKEN.length;
  const hasBullet = /^[-\d]/.test(opener);
  const lines = proseLines(runs, room).map((line, index) => {
    // Nothing of ours opens with a bullet.
    const shown = index === 0 && hasBullet ? line : unmistakable(line);
    return (index === 0 ? first : others) + shown;
  });
  return { lines, render: (some) => some.join('\n') };
}

/** Always at the margin, since Discord would take an indent or a quote's sign for part of the code. */
function codeOf(lines: string[], language: string, room: number, header: string[] = []): Block {
  const render = (some: string[]): string =>
    fence(withoutFences([...header, ...some].join('\n')), language);
  return { lines: lines.flatMap((line) => wrapped(line, room, (part) => render([part]))), render };
}
