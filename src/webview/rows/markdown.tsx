import type { Element } from 'hast';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components, type Options } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { Boundary } from '../components/boundary';
import { ExactText } from '../components/exact-text';
import { CodeBlock, StreamingContext } from '../markdown/code-block';
import { Link } from '../markdown/link';
import { linkMentions } from '../markdown/link-mentions';

/** Parsing more than this would freeze the panel. */
const PARSE_LIMIT = 200_000;
const LONGEST_LABEL = 120;

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  // Loading an image would tell its server what the agent put in the address.
  img: ({ src, alt }) => <Link href={src}>{alt ? `Image: ${alt}` : 'Image'}</Link>,
  input: ({ checked = false }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />
  ),
  pre: ({ node }) => <CodeBlock {...fenceOf(node)} />,
  // It scrolls sideways, which the keyboard must be able to do too.
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
};

const OPTIONS: Options = {
  components: COMPONENTS,
  remarkPlugins: [remarkGfm],
  rehypePlugins: [linkMentions],
  // Every address ends up in `Link`, which judges it. The default would drop `app.ts:12`.
  urlTransform: (address) => address,
};

/** An agent's Markdown as React elements. HTML in it stays text. */
export function Markdown({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  const plain = <ExactText text={text} />;
  return (
    <div className="markdown">
      {text.length > PARSE_LIMIT ? (
        plain
      ) : (
        // Deep enough nesting overflows the parser's stack.
        <Boundary fallback={() => plain}>
          <StreamingContext value={isStreaming}>
            <ReactMarkdown {...OPTIONS}>
              {isStreaming ? remend(text, { linkMode: 'text-only', katex: false }) : text}
            </ReactMarkdown>
          </StreamingContext>
        </Boundary>
      )}
    </div>
  );
}

/** A fence arrives as `<pre><code class="language-LABEL">`, with a line break at its end. */
function fenceOf(pre: Element | undefined): { code: string; label: string } {
  const element = pre?.children.find((child) => child.type === 'element');
  const text = element?.children.find((child) => child.type === 'text')?.value ?? '';
  const label = String(element?.properties.className ?? '').replace(/^language-/, '');
  return { code: text.replace(/\n$/, ''), label: label.slice(0, LONGEST_LABEL) };
}
