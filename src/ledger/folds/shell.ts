import type { Verb } from '../verbs';
import type { Fold } from './fold';
import { positionOf } from './order';
import type { ShellRow } from './rows';

export const SHELL_CLOSERS: Verb[] = ['shell.attached', 'shell.discarded'];

export const shellFold: Fold<ShellRow> = (row, record) => {
  if (!row) {
    return record.verb === 'shell.started'
      ? {
          kind: 'shell',
          id: record.target.artifact,
          position: positionOf(record),
          scope: record.channel,
          command: record.patch.command,
          output: '',
          delivery: 'pending',
        }
      : undefined;
  }
  switch (record.verb) {
    case 'shell.printed':
      return { ...row, output: row.output + record.patch.text };
    case 'shell.ended':
      return { ...row, end: row.end ?? record.patch };
    case 'shell.attached':
      return { ...row, delivery: 'sent' };
    case 'shell.discarded':
      return row.delivery === 'pending' ? { ...row, delivery: 'discarded' } : row;
    default:
      return row;
  }
};
