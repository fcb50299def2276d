import type { ReactNode } from 'react';
import type { Diff } from '../../ledger/call';
import { shorten } from '../../ledger/call-name';
import { LinkButton } from '../components/controls';
import { ExactText } from '../components/exact-text';
import { openRow, useRowChoice } from '../state/disclosure';
import { request } from '../state/panel';
import { withSpacedIndent } from './code-lines';
import { currentScope } from './current-scope';
import { comparisonOf, type DiffLine } from './diff-lines';
import { FileLink } from './file-link';

const FIRST_LINES = 40;
/** A longer diff is for the diff editor, which draws only what is in view. */
const MOST_LINES = 600;

interface Props {
  /** The id of its row. */
  id: string;
  diff: Diff;
  folder: string;
}

export function DiffView({ id, diff, folder }: Props): ReactNode {
  const { isUnclipped } = useRowChoice(id);
  const { lines } = comparisonOf(diff);
  const shown = lines.slice(0, isUnclipped ? MOST_LINES : FIRST_LINES);
  const rest = lines.length - shown.length;
  const openDiff = (): void => request({ type: 'openDiff', scope: currentScope(), ...diff });
  return (
    <figure className="diff">
      <figcaption>
        <span className="grow">
          <FileLink place={{ path: diff.path }}>
            <ExactText text={shorten(diff.path, folder)} />
          </FileLink>
        </span>
        <DiffCounts diffs={[diff]} />
        <LinkButton onClick={openDiff}>Open diff</LinkButton>
      </figcaption>
      {shown.map((line, index) => (
        <Line key={index} line={line} />
      ))}
      {rest > 0 && (
        <LinkButton onClick={isUnclipped ? openDiff : () => openRow(id)}>
          {rest.toLocaleString()} more {rest === 1 ? 'line' : 'lines'}
          {isUnclipped && ' in the diff editor'}
        </LinkButton>
      )}
    </figure>
  );
}

export function DiffCounts({ diffs }: { diffs: Diff[] }): ReactNode {
  const total = (kind: 'added' | 'removed'): number =>
    diffs.reduce((sum, diff) => sum + comparisonOf(diff)[kind], 0);
  return <LineCounts added={total('added')} removed={total('removed')} />;
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="counts" role="img" aria-label={`Lines: ${added} added, ${removed} removed`}>
      <span className="added-count">+{added}</span>{' '}
      <span className="removed-count">−{removed}</span>
    </span>
  );
}

function Line({ line: { kind, text } }: { line: DiffLine }): ReactNode {
  const Tag = kind === 'added' ? 'ins' : kind === 'removed' ? 'del' : 'div';
  return (
    <Tag className={`diff-line ${kind}`}>
      <ExactText text={withSpacedIndent(text)} />
    </Tag>
  );
}
