import { useMemo, useState, type ReactNode } from 'react';
import type { Diff } from '../../ledger/call';
import { shorten } from '../../ledger/call-name';
import { LinkButton } from '../components/controls';
import { ExactText } from '../components/exact-text';
import { diffLines, type DiffLine } from './diff-lines';

const FIRST_LINES = 40;
const MORE_LINES = 500;

export function DiffView({ diff, folder }: { diff: Diff; folder: string }): ReactNode {
  const { path, oldText, newText } = diff;
  const lines = useMemo(() => diffLines(oldText ?? '', newText), [oldText, newText]);
  const [limit, setLimit] = useState(FIRST_LINES);
  const count = (kind: DiffLine['kind']): number =>
    lines.filter((line) => line.kind === kind).length;
  return (
    <figure className="diff">
      <figcaption className="line">
        <span className="grow">
          <ExactText text={shorten(path, folder)} />
        </span>
        <span className="added-count">+{count('added')}</span>
        <span className="removed-count">−{count('removed')}</span>
      </figcaption>
      {lines.slice(0, limit).map((line, index) => (
        <Line key={index} line={line} />
      ))}
      {lines.length > limit && (
        <LinkButton onClick={() => setLimit(limit + MORE_LINES)}>
          {(lines.length - limit).toLocaleString()} more lines
        </LinkButton>
      )}
    </figure>
  );
}

function Line({ line: { kind, text } }: { line: DiffLine }): ReactNode {
  const Tag = kind === 'added' ? 'ins' : kind === 'removed' ? 'del' : 'div';
  return (
    <Tag className={`diff-line ${kind}`}>
      <ExactText text={text.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length))} />
    </Tag>
  );
}
