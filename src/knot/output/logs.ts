import { messageOf } from '../../common/errors';
import { loomLog, rigLog } from './layout';
import { refuseLinks } from './links';
import { append, timestamp } from './write';

interface OfKnot {
  knot_id: string;
}

interface OfStrand extends OfKnot {
  strand_path: string;
}

interface LoomEvents {
  LoomStarted: object;
  LoomStopped: object;
  KnotRegistered: OfKnot;
  KnotDeregistered: OfKnot;
  KnotParseWarning: { knot_file_name: string; message: string };
  DirectoryCreated: OfKnot & { directory: string };
  KnotProcessing: OfStrand;
  KnotCompleted: OfStrand & { tie_off_path: string };
  KnotFailed: OfStrand & { error: string };
  StrandProcessed: { strand_path: string; error: string | null };
  StrandIgnored: OfStrand & { reason: string };
  StrandSkipped: OfStrand & { reason: string };
  SessionResumed: OfStrand & { session_id: string; attempt: number };
  KnotEmptyResponse: OfStrand & { attempt: number };
  EventsDispatched: OfStrand & { dispatches: [event: string, knot: string, loom: string][] };
  KnotEventsMissing: OfStrand & { expected_events: string[] };
}

interface RigEvents {
  TimeoutExceeded: OfStrand & { loom_id: string; error: string };
  QueueIdle: object;
}

/** The rig's logs, which are for other tools. One that cannot be written stops no run. */
export class Logs {
  constructor(
    private readonly rig: string,
    private readonly warn: (message: string) => void,
  ) {}

  ofLoom<Name extends keyof LoomEvents>(loom: string, name: Name, fields: LoomEvents[Name]): void {
    this.#write(loomLog(this.rig, loom), name, { loom_id: loom, ...fields });
  }

  ofRig<Name extends keyof RigEvents>(name: Name, fields: RigEvents[Name]): void {
    this.#write(rigLog(this.rig), name, fields);
  }

  #write(file: string, name: string, fields: object): void {
    try {
      refuseLinks(this.rig, file);
      append(file, `${JSON.stringify({ [name]: { ...fields, timestamp: timestamp() } })}\n`);
    } catch (error) {
      this.warn(`Cannot write ${file}: ${messageOf(error)}`);
    }
  }
}
