import { counted } from '../../common/counted';
import { shorten } from '../../ledger/call-name';
import type { Interaction } from '../../ledger/record';
import { RIG_PATCHES } from '../../ledger/rig-patches';
import type { Patch } from '../../ledger/verbs';
import { shortHash } from './layout';

type RigRecord = Interaction<keyof typeof RIG_PATCHES>;

const TRIGGERS: Record<Patch<'strand.queued'>['trigger'], string> = {
  watch: '',
  start: ', found at start',
  event: ', as an event',
  owner: ', by hand',
  queue: ', found in the rig’s queue',
};

const SKIPS: Record<Patch<'strand.skipped'>['why'], string> = {
  unchanged: 'saved without a change',
  older: 'older than the knot',
  broken: 'the knot has errors, or is gone',
};

export function isAboutRig(record: Interaction): record is RigRecord {
  return Object.hasOwn(RIG_PATCHES, record.verb);
}

export function sentenceAboutRig(record: RigRecord, folder: string): string {
  const list = (files: string[]): string => files.map((file) => shorten(file, folder)).join(', ');
  switch (record.verb) {
    case 'rig.selected':
      return `chooses the rig "${record.patch.rig}"`;
    case 'rig.enabled': {
      const { rig, folders, tools } = record.patch;
      const grant = tools.length > 0 ? `, with the tools ${tools.join(', ')}` : '';
      return `enables the rig "${rig}" for ${list(folders) || 'no folder'}${grant}`;
    }
    case 'rig.disabled':
      return `disables the rig "${record.patch.rig}"`;
    case 'rig.paused':
      return `${record.patch.isPaused ? 'pauses' : 'resumes'} the rig "${record.patch.rig}"`;
    case 'strand.queued': {
      const { knot, file, kind, trigger } = record.patch;
      return `queues ${list([file])} (${kind}${TRIGGERS[trigger]}) for the knot ${knot}`;
    }
    case 'strand.delayed': {
      const { knot, file, limit } = record.patch;
      const runs = counted(limit, 'run');
      return `holds ${list([file])} back, since the knot ${knot} has had ${runs} within an hour`;
    }
    case 'strand.skipped': {
      const { knot, files, count, why } = record.patch;
      const rest = count > files.length ? ` and ${count - files.length} more` : '';
      return `skips ${list(files)}${rest} for the knot ${knot}: ${SKIPS[why]}`;
    }
    case 'run.started':
      return 'starts the run';
    case 'run.ended': {
      const { knot, file, outcome, detail } = record.patch;
      return `marks the run of ${knot} on ${list([file])} ${outcome}${detail ? `: ${detail}` : ''}`;
    }
    case 'run.committed': {
      const { leftOut } = record.patch;
      const rest = leftOut.length > 0 ? `\nleaves out ${list(leftOut)}` : '';
      return describeCommit(record.patch) + rest;
    }
  }
}

function describeCommit({ commit, error }: Patch<'run.committed'>): string {
  if (error !== undefined) {
    return `fails to commit the run: ${error}`;
  }
  return commit ? `commits the run as ${shortHash(commit)}` : 'has nothing to commit';
}
