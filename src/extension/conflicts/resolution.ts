import * as vscode from 'vscode';
import { isBoolean, isNumber, isString, objectOf, optional } from '../checks';
import { allTabs } from '../panel/editor-tabs';

export const SCHEME = 'quipu-resolution';

const KEY_PREFIX = 'resolution:';

/** The owner's own text for a conflict, while it is being written. */
export interface Resolution {
  room: string;
  path: string;
  line: number;
  conflict: string;
  /** Between members of a shared room, so that saving it is a ruling. */
  isShared?: boolean;
  text: string;
  changedAt: number;
  /** The address of the document that shows the drafts beside it. */
  drafts: string;
}

const isResolution = objectOf<Resolution>({
  room: isString,
  path: isString,
  line: isNumber,
  conflict: isString,
  isShared: optional(isBoolean),
  text: isString,
  changedAt: isNumber,
  drafts: isString,
});

/** Keeps each by its conflict's id, so that its editor outlives a reload and the conflict itself. */
export class Resolutions {
  constructor(private readonly state: vscode.Memento) {}

  get all(): Resolution[] {
    const keys = this.state.keys().filter((key) => key.startsWith(KEY_PREFIX));
    return keys.flatMap((key) => this.get(key.slice(KEY_PREFIX.length)) ?? []);
  }

  get(conflict: string): Resolution | undefined {
    const saved = this.state.get(KEY_PREFIX + conflict);
    return isResolution(saved) ? saved : undefined;
  }

  async keep(resolution: Resolution): Promise<void> {
    await this.state.update(KEY_PREFIX + resolution.conflict, resolution);
  }

  async forget({ conflict }: Resolution): Promise<void> {
    await this.state.update(KEY_PREFIX + conflict, undefined);
  }
}

/** The editors of a resolution and of its drafts. */
export function tabsOf({ conflict, drafts }: Resolution): vscode.Tab[] {
  return allTabs().filter(({ input }) => {
    const uri = input instanceof vscode.TabInputText ? input.uri : undefined;
    return uri?.scheme === SCHEME ? uri.query === conflict : uri?.toString() === drafts;
  });
}
