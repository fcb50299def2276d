import type { Hash } from '../../ledger/record';
import { TOOL_SERVER } from '../../policy/defaults';
import type { CallRecord } from '../turn/call-recorder';
import type { TurnWriter } from '../turn/context';
import { mentions } from './call-files';
import type { Claim } from './claims';

/** A call that may be changing files, from when it is let through until they have been recorded. */
export interface Suspect {
  record: CallRecord;
  writer: TurnWriter;
  /** When its turn began. */
  since: number;
  /** The folder of the checkout that its agent works in. */
  checkout: string | undefined;
  /** The files that it names. */
  files: string[];
  /** The latest records of each of those, when it was requested. */
  asOf: Map<string, Hash[]>;
  claim?: Claim;
  /** The owner allowed this very call, and not a rule. */
  isApproved?: boolean;
}

export interface Suspicion {
  suspect: Suspect;
  isUncertain: boolean;
}

/** Tells who has changed a file, from the calls that were running. */
export class Suspects {
  readonly #all = new Set<Suspect>();

  /** Whether a call runs that could change any file. */
  get hasCommand(): boolean {
    return this.#commands.length > 0;
  }

  add(suspect: Suspect): void {
    this.#all.add(suspect);
  }

  delete(suspect: Suspect): void {
    this.#all.delete(suspect);
    suspect.claim?.release();
  }

  editsOf(file: string): Suspect[] {
    return [...this.#all].filter(
      ({ record, files }) => record.call.kind === 'edit' && files.includes(file),
    );
  }

  /** `checkout` is the folder of the one that holds the file. */
  behind(file: string, checkout: string | undefined): Suspicion | undefined {
    const edits = this.editsOf(file);
    const naming = this.#commands.filter(
      ({ record, files }) => files.includes(file) || mentions(record.call, file),
    );
    const editing = edits.filter((edit) => !isOverdue(edit, naming));
    const likeliest = [editing, naming, edits, this.#commandsIn(checkout)].find(
      ({ length }) => length > 0,
    );
    const suspect = likeliest && firstOf(likeliest);
    if (!suspect) {
      return undefined;
    }
    const hasRival = likeliest.some(({ writer }) => writer.scope !== suspect.writer.scope);
    return { suspect, isUncertain: hasRival || editing.length + naming.length === 0 };
  }

  /** The command that has moved a checkout to another commit, if one has. */
  behindSwitch(checkout: string): Suspect | undefined {
    return firstOf(this.#commandsIn(checkout).filter(runsGit));
  }

  get #commands(): Suspect[] {
    return [...this.#all].filter(({ record }) => record.call.kind !== 'edit');
  }

  /** Shells first: any other tool is less likely to write. */
  #commandsIn(checkout: string | undefined): Suspect[] {
    const here = this.#commands.filter((suspect) => suspect.checkout === checkout);
    const shells = here.filter(({ record }) => record.call.kind === 'shell');
    return shells.length > 0 ? shells : here;
  }
}

export function mayWrite({ call }: CallRecord): boolean {
  return call.kind === 'other'
    ? !call.name.startsWith(`mcp__${TOOL_SERVER}__`)
    : call.kind === 'edit' || call.kind === 'shell';
}

export function runsGit({ record: { call } }: Suspect): boolean {
  return call.kind === 'shell' && /\b(git|gh)\s/.test(call.command);
}

/** Codex sends no result for a patch that does not apply, and goes on to its next call. */
function isOverdue({ record, claim, writer }: Suspect, commands: Suspect[]): boolean {
  const hasMovedOn = commands.some((each) => each.writer === writer && each.record.hasEnded);
  return !record.hasEnded && (!claim?.isHeld || hasMovedOn);
}

/** One that has just ended has done its work, where another may not have begun. */
function firstOf(suspects: Suspect[]): Suspect | undefined {
  return suspects.find(({ record }) => record.hasEnded) ?? suspects[0];
}
