import { createContext, memo, use, type ReactNode } from 'react';
import { CopyButton } from '../rows/copy-button';
import type { Token } from './highlighting/job';
import { useHighlighting } from './highlighting/use-highlighting';

/** In characters. The rest of a longer block stays plain, since each token is an element. */
const MOST_HIGHLIGHTED = 12_000;

/** Whether more of the Markdown around a block may be on its way. */
export const StreamingContext = createContext(false);

export function CodeBlock({ code, label }: { code: string; label: string }): ReactNode {
  const isUnfinished = use(StreamingContext) || code.length > MOST_HIGHLIGHTED;
  // Whole lines only, so that a stream asks once a line and not once a chunk.
  const settled = isUnfinished ? code.slice(0, code.lastIndexOf('\n', MOST_HIGHLIGHTED) + 1) : code;
  const highlighted = useHighlighting(settled, label);
  const head = highlighted && code.startsWith(highlighted.code) ? highlighted : undefined;
  return (
    <div className="code-block">
      <div className="code-header">
        <span className="grow">{label}</span>
        <CopyButton label="Copy code" getText={() => code} />
      </div>
      <pre tabIndex={0} role="group" aria-label={`${label} code`.trim()}>
        <code>
          {head && <Tokens tokens={head.tokens} />}
          {code.slice(head?.code.length)}
        </code>
      </pre>
    </div>
  );
}

const Tokens = memo(function Tokens({ tokens }: { tokens: Token[] }): ReactNode {
  return tokens.map(({ text, color }, index) =>
    color ? (
      <span key={index} style={{ color }}>
        {text}
      </span>
    ) : (
      text
    ),
  );
});
