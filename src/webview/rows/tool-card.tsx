import type { ReactNode } from 'react';
import type { Call } from '../../ledger/call';
import { nameCall } from '../../ledger/call-name';
import type { ToolRow, ToolStatus } from '../../ledger/folds/rows';
import { Icon } from '../components/controls';
import { visibleText } from '../shared/visible-text';
import { useDisclosure } from '../state/disclosure';
import { CallDetails } from './call-details';
import { ChangedFiles } from './changed-files';
import { currentAgentNames } from './current-scope';
import { DiffCounts } from './diff-view';
import { FileLink } from './file-link';
import { Output, WholeOutputLink } from './output';
import { nameTeamCall } from './team-call';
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
  const { id, call, status, diffs, rule, output } = row;
  const look = row.bypassed === 'deny' ? 'forbidden' : status;
  const staysOpen = look === 'running' || look === 'failed' || look === 'forbidden';
  const [isOpen, toggle] = useDisclosure(id, staysOpen);
  const name = nameTeamCall(call, currentAgentNames()) ?? {
    ...nameCall(call, folder),
    icon: KIND_ICONS[call.kind],
  };
  const tool = visibleText(name.tool.slice(0, SUMMARY_LIMIT));
  const argument = visibleText(name.argument.slice(0, SUMMARY_LIMIT));
  const title = `${tool} ${argument}`.trim();
  const path = onlyFileOf(call);
  const hasChanged = status === 'completed' && diffs.length > 0;
  // What a successful edit prints is meant for the model.
  const isToldByDiffs = hasChanged && call.kind === 'edit';
  return (
    <div className={`tool ${look}`} role="group" aria-label={title}>
      <div className="tool-header line">
        <button
          type="button"
          className="tool-toggle"
          aria-label={`${title}: ${STATUS_LOOKS[look].label}`}
          aria-expanded={isOpen}
          title={rule && `Rule: ${visibleText(rule)}`}
          onClick={toggle}
        />
        <Icon name={name.icon} />
        <span className="tool-name grow">
          <strong>{tool}</strong>{' '}
          <span className="exact">
            {path ? <FileLink place={{ path }}>{argument}</FileLink> : argument}
          </span>
        </span>
        {hasChanged && !row.changes && <DiffCounts diffs={diffs} />}
        <Icon name={STATUS_LOOKS[look].icon} label={STATUS_LOOKS[look].label} />
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
      </div>
      {isOpen && (
        <div className="details">
          <CallDetails id={id} call={call} diffs={diffs} folder={folder} />
          {!isToldByDiffs && (
            <Output id={id} output={output} keep={status === 'failed' ? 'end' : 'start'} />
          )}
          {row.isAbridged && <WholeOutputLink call={id} />}
        </div>
      )}
      {row.changes && <ChangedFiles call={id} changes={row.changes} />}
      <Verdict row={row} folder={folder} isOpen={isOpen} />
    </div>
  );
}

function onlyFileOf(call: Call): string | undefined {
  const paths = call.kind === 'read' || call.kind === 'edit' ? call.paths : [];
  return paths.length === 1 ? paths[0] : undefined;
}
