import type { Element, ElementContent, Root } from 'hast';
import { mentionsIn } from './places';

const LEFT_ALONE = new Set(['a', 'pre']);

/** A rehype plugin that makes a link of each `path:line` in prose and inline code. */
export function linkMentions(): (tree: Root) => void {
  return (tree) => {
    for (const node of tree.children) {
      if (node.type === 'element') {
        linkWithin(node);
      }
    }
  };
}

function linkWithin(element: Element): void {
  if (LEFT_ALONE.has(element.tagName)) {
    return;
  }
  element.children = element.children.flatMap((child) => {
    if (child.type === 'element') {
      linkWithin(child);
    }
    return child.type === 'text' ? withLinks(child.value) : child;
  });
}

function withLinks(text: string): ElementContent[] {
  const nodes: ElementContent[] = [];
  let done = 0;
  for (const { start, end } of mentionsIn(text)) {
    const href = text.slice(start, end);
    nodes.push(textNode(text.slice(done, start)), {
      type: 'element',
      tagName: 'a',
      properties: { href },
      children: [textNode(href)],
    });
    done = end;
  }
  return [...nodes, textNode(text.slice(done))];
}

function textNode(value: string): ElementContent {
  return { type: 'text', value };
}
