import type { Call } from '../call';
import type { Interaction } from '../record';
import type { Patch, Verb } from '../verbs';
import type { Fold } from './fold';

export const TOOL_CLOSERS: Verb[] = ['tool.executed', 'tool.abandoned'];

export interface ToolState {
  request: Interaction<'tool.requested'>;
  call: Call;
  decision?: Patch<'tool.classified'>;
  bypass?: Patch<'tool.bypassed'>;
  result?: Patch<'tool.executed'>;
  isAbandoned: boolean;
}

export const toolFold: Fold<ToolState> = (tool, record) => {
  if (!tool) {
    return record.verb === 'tool.requested'
      ? { request: record, call: record.patch.call, isAbandoned: false }
      : undefined;
  }
  switch (record.verb) {
    case 'tool.updated':
      // What was judged, and so what the owner is shown, cannot be changed afterwards.
      return tool.decision ? tool : { ...tool, call: record.patch.call };
    case 'tool.classified':
      // A second one is a denial that came about while the owner was being asked.
      return { ...tool, decision: record.patch };
    case 'tool.bypassed':
      return { ...tool, bypass: record.patch };
    case 'tool.executed':
      return { ...tool, result: record.patch };
    case 'tool.abandoned':
      return { ...tool, isAbandoned: true };
    default:
      return tool;
  }
};
