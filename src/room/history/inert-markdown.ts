import { fromMarkdown } from 'mdast-util-from-markdown';

type Node = ReturnType<typeof fromMarkdown>['children'][number];

/** Markdown that loads nothing in a preview: images become links and HTML text. Code is untouched. */
export function inert(markdown: string): string {
  const starts = fromMarkdown(markdown).children.flatMap(startsOfActiveParts);
  if (starts.length === 0) {
    return markdown;
  }
  const pieces = [0, ...starts].map((start, index) => markdown.slice(start, starts[index]));
  // What was inside an HTML block is Markdown now, and may hold more.
  return inert(pieces.join('\\'));

  function startsOfActiveParts(node: Node): number[] {
    const start = node.position?.start.offset ?? 0;
    if (node.type === 'image' || node.type === 'imageReference') {
      return [start];
    }
    if (node.type === 'html') {
      return [markdown.indexOf('<', start)];
    }
    return 'children' in node ? node.children.flatMap(startsOfActiveParts) : [];
  }
}
