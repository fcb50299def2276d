import { Component, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { ExactText } from '../components/exact-text';

/** Parsing more than this would freeze the panel. */
const PARSE_LIMIT = 200_000;
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  // Loading an image would tell its server what the agent put in the address.
  img: ({ src, alt }) => <Link href={src}>{alt ? `Image: ${alt}` : 'Image'}</Link>,
};

/** An agent's Markdown as React elements. HTML in it stays text. */
export function Markdown({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  const plain = <ExactText text={text} />;
  return (
    <div className="markdown">
      {text.length > PARSE_LIMIT ? (
        plain
      ) : (
        <Fallback to={plain}>
          <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
            {isStreaming ? remend(text, { linkMode: 'text-only', katex: false }) : text}
          </ReactMarkdown>
        </Fallback>
      )}
    </div>
  );
}

function Link({ href, children }: { href?: string; children: ReactNode }): ReactNode {
  return href && SAFE_LINK.test(href) ? (
    <a href={href} title={href}>
      {children}
    </a>
  ) : (
    children
  );
}

/** Deep enough nesting overflows the parser's stack, and one row must not blank the panel. */
class Fallback extends Component<{ to: ReactNode; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    return this.state.hasFailed ? this.props.to : this.props.children;
  }
}
