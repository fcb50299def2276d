import { memo, useState, type ReactNode } from 'react';
import { Markdown } from '../rows/markdown';
import { sourceOf, Splitter } from './pieces';

/** A piece is parsed again only when its text changes. */
export const PieceView = memo(Markdown);

/** Markdown within one row, of which only the end is parsed again as it grows. */
export function LongMarkdown({
  text,
  isStreaming,
}: {
  text: string;
  isStreaming: boolean;
}): ReactNode {
  const [splitter] = useState(() => new Splitter());
  const pieces = splitter.split(text);
  const definitions = pieces.flatMap((piece) => piece.definitions);
  return (
    <div className="pieces">
      {pieces.map((piece) => (
        <PieceView
          key={piece.start}
          text={sourceOf(piece, definitions)}
          isStreaming={isStreaming && piece === pieces.at(-1)}
        />
      ))}
    </div>
  );
}
