import type { Call, Diff } from '../../ledger/call';
import type { Patch } from '../../ledger/verbs';
import { LONGEST_PATH } from '../../policy/classify';
import { pathsIn } from '../../policy/other-tools';
import type { Surroundings } from '../../policy/surroundings';

const NOT_KEPT = '(not kept, because the rules deny reading this file)';

type Result = Patch<'tool.executed'>;

/**
 * Takes the text of denied files out of what is recorded about a call. A call is recorded before it
 * is judged, and its diffs may quote the whole file, on either side.
 */
export class Withholding {
  constructor(
    private readonly place: Pick<Surroundings, 'folder' | 'home'>,
    private readonly hides: (file: string) => boolean,
  ) {}

  /** The same object, if there is nothing to take out. */
  fromCall(call: Call): Call {
    if (call.kind === 'edit' && call.paths.some((file) => this.#isDenied(file))) {
      const diffs = call.diffs.map((diff) => this.#fromDiff(diff));
      // What follows its first word is the tool's input.
      const detail = call.detail?.replace(/(?<=^\w*)\W.*/s, ` ${NOT_KEPT}`).trim();
      return { ...call, diffs, ...(detail !== undefined && { detail }) };
    }
    if (call.kind === 'other' && call.meantAs === 'Edit') {
      const words = pathsIn(`${call.name} ${call.input}`, this.place);
      return words.some((file) => this.#isDenied(file)) ? { ...call, input: NOT_KEPT } : call;
    }
    return call;
  }

  /** `isOfDenied` if something was taken out of its call. Edit tools answer with an excerpt. */
  fromResult({ status, output, diffs }: Result, isOfDenied: boolean): Result {
    const kept = diffs.map((diff) => this.#fromDiff(diff));
    const mayQuote = isOfDenied || kept.some((diff, index) => diff !== diffs[index]);
    return { status, output: mayQuote && output ? NOT_KEPT : output, diffs: kept };
  }

  #fromDiff(diff: Diff): Diff {
    return this.#isDenied(diff.path)
      ? { path: diff.path, oldText: diff.oldText && '', newText: `${NOT_KEPT}\n` }
      : diff;
  }

  #isDenied(file: string): boolean {
    return file.length > LONGEST_PATH || this.hides(file);
  }
}
