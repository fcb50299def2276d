import { existsSync } from 'node:fs';
import type { LoomView } from '../../room/rig/views';
import type { RigDefinition } from '../format/definitions';
import type { Entry } from '../queue';
import { stateFile } from './layout';
import { timestamp, writeWhole } from './write';

export function writeState(rig: RigDefinition, looms: LoomView[], waiting: Entry[]): void {
  const state = {
    rig_path: rig.folder,
    looms: looms.map(({ id, knots }) => ({
      id,
      knots: knots.map((knot) => ({
        id: knot.id,
        status: knot.status,
        last_strand_path: knot.lastStrand,
        last_tie_off_path: knot.lastStrand && existsSync(knot.tieOff) ? knot.tieOff : undefined,
        last_error: knot.lastError,
        last_event_at: knot.lastEventAt,
      })),
    })),
    profiles: rig.profiles.map(({ name, provider = '', model = '', modelRef, timeout }) => ({
      name,
      provider,
      model,
      'model-ref': modelRef,
      timeout,
    })),
    strand_queue: waiting.map(({ file, loom, knot, kind, queuedAt }) => ({
      strand_path: file,
      loom_id: loom,
      knot_id: knot,
      event_type: kind.toLowerCase(),
      queued_at: queuedAt,
    })),
    updated_at: timestamp(),
  };
  writeWhole(stateFile(rig.folder), JSON.stringify(state, null, 2));
}
