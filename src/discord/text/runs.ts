import type { Image, Link, PhrasingContent } from 'mdast';

/** A stretch of a paragraph that has one look. */
export interface Run {
  kind: 'text' | 'code' | 'address';
  text: string;
  /** The delimiters around it, outermost first. */
  marks: string[];
}

const MARKS = { delete: '~~', strong: '**', emphasis: '*' };
/** One that fits a line, and holds nothing that would end a mark around it. */
const ADDRESS = /^(?!.*~~)https?:\/\/[\w.~:/?#@!$&+,;=%()-]{1,750}$/;

/** Flattens a paragraph. What Discord has no form for, such as HTML, stays as `source` has it. */
export function runsOf(nodes: PhrasingContent[], source: string, marks: string[] = []): Run[] {
  const runs: Run[] = [];
  for (const run of nodes.flatMap((node) => runsOfNode(node, source, marks))) {
    const last = runs.at(-1);
    // Joined, so that no sign or secret is put together from two harmless halves.
    if (last?.kind === 'text' && run.kind === 'text' && last.marks.join() === run.marks.join()) {
      last.text += run.text;
    } else if (run.text !== '') {
      runs.push({ ...run });
    }
  }
  return runs;
}

export function sourceOf({ position }: Pick<Link, 'position'>, source: string): string {
  return source.slice(position?.start.offset, position?.end.offset);
}

function runsOfNode(node: PhrasingContent, source: string, marks: string[]): Run[] {
  switch (node.type) {
    case 'text':
    case 'html':
      return [{ kind: 'text', text: node.value, marks }];
    case 'break':
      return [{ kind: 'text', text: '\n', marks }];
    case 'inlineCode':
      return [{ kind: 'code', text: node.value.replace(/\r?\n/g, ' '), marks }];
    case 'delete':
    case 'strong':
    case 'emphasis': {
      const within = [...marks, MARKS[node.type]];
      const ordered = Object.values(MARKS).filter((mark) => within.includes(mark));
      return runsOf(node.children, source, ordered);
    }
    case 'link':
      return withTarget(runsOf(node.children, source, marks), node, marks);
    case 'image':
      return withTarget([{ kind: 'text', text: node.alt ?? '', marks }], node, marks);
    case 'footnoteReference':
    case 'imageReference':
    case 'linkReference':
      return [{ kind: 'text', text: sourceOf(node, source), marks }];
  }
}

/** A link never shows one thing and leads to another: its target follows its label. */
function withTarget(label: Run[], { url }: Link | Image, marks: string[]): Run[] {
  const text = (words: string): Run => ({ kind: 'text', text: words, marks });
  const isLinked = ADDRESS.test(url);
  const target: Run = isLinked ? { kind: 'address', text: url, marks } : text(url);
  const words = label.map((run) => run.text).join('');
  if (words === '' || (isLinked && url === words)) {
    return [target];
  }
  const isSame = ['', words, `mailto:${words}`, `http://${words}`].includes(url);
  return isSame ? label : [...label, text(' ('), target, text(')')];
}
