import type { ReactNode } from 'react';
import type { Call } from '../../ledger/call';
import { nameCall } from '../../ledger/call-name';
import type { ToolRow, ToolStatus } from '../../ledger/folds/rows';
import { Icon } from '../components/controls';
import { Disclosure } from '../components/disclosure';
import { visibleText } from '../shared/visible-text';
import { CallDetails } from './call-details';
import { Verdict } from './verdict';

const SUMMARY_LIMIT = 200;

const KIND_ICONS: Record<Call['kind'], string> = {
  shell: 'terminal',
  read: 'file',
  search: 'search',
  edit: 'edit',
  fetch: 'globe',
  internal: 'gear',
  other: 'tools',
};

const STATUS_LOOKS: Record<ToolStatus | 'forbidden', { icon: string; label: string }> = {
  running: { icon: 'loading', label: 'Running' },
  waiting: { icon: 'shield', label: 'Waiting' },
  denied: { icon: 'circle-slash', label: 'Denied' },
  completed: { icon: 'check', label: 'Completed' },
  failed: { icon: 'error', label: 'Failed' },
  forbidden: { icon: 'warning', label: 'Ran against the rules' },
  abandoned: { icon: 'dash', label: 'Not finished' },
};

export function ToolCard({ row, folder }: { row: ToolRow; folder: string }): ReactNode {
  const { call, status, diffs } = row;
  const look = row.bypassed === 'deny' ? 'forbidden' : status;
  const name = nameCall(call, folder);
  const tool = visibleText(name.tool.slice(0, SUMMARY_LIMIT));
  const argument = visibleText(name.argument.slice(0, SUMMARY_LIMIT));
  const hasPrinted = call.kind === 'shell' && row.output.trim() !== '';
  // What a successful edit prints is meant for the model.
  const isToldByDiffs = status === 'completed' && call.kind === 'edit' && diffs.length > 0;
  const hasResultToRead = isToldByDiffs || (status === 'completed' && hasPrinted);
  return (
    <section className={`tool ${look}`} aria-label={`${tool} ${argument}`}>
      <Disclosure
        isOpenByDefault={status === 'failed' || hasResultToRead}
        summary={
          <>
            <Icon name={KIND_ICONS[call.kind]} />
            <span className="tool-name grow">
              <strong>{tool}</strong> <span className="exact">{argument}</span>
            </span>
            <span className="tool-status">
              <Icon name={STATUS_LOOKS[look].icon} label={STATUS_LOOKS[look].label} />
            </span>
          </>
        }
      >
        <CallDetails call={call} diffs={diffs} folder={folder} />
        {!isToldByDiffs && <Output row={row} />}
      </Disclosure>
      <Verdict row={row} folder={folder} />
    </section>
  );
}

function Output({ row }: { row: ToolRow }): ReactNode {
  const omitted = row.outputLength - row.output.length;
  return (
    row.output.trim() !== '' && (
      <>
        <pre className="output" tabIndex={0} aria-label="Output">
          {row.output.trimEnd()}
        </pre>
        {omitted > 0 && (
          <p className="muted small">{omitted.toLocaleString()} more characters are on record.</p>
        )}
      </>
    )
  );
}
