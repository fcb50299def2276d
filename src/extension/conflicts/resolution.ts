import * as vscode from 'vscode';
import * as z from 'zod';

export const SCHEME = 'quipu-resolution';

const KEY_PREFIX = 'resolution:';

/** The owner's own text for a conflict, while it is being written. */
const resolutionSchema = z.object({
  room: z.string(),
  path: z.string(),
  line: z.number(),
  conflict: z.string(),
  /** Between members of a shared room, so that saving it is a ruling. */
  isShared: z.boolean().optional(),
  text: z.string(),
  changedAt: z.number(),
  /** The address of the document that shows the drafts beside it. */
  drafts: z.string(),
});

export type Resolution = z.infer<typeof resolutionSchema>;

/** Keeps each by its conflict's id, so that its editor outlives a reload and the conflict itself. */
export class Resolutions {
  constructor(private readonly state: vscode.Memento) {}

  get all(): Resolution[] {
    const keys = this.state.keys().filter((key) => key.startsWith(KEY_PREFIX));
    return keys.flatMap((key) => this.get(key.slice(KEY_PREFIX.length)) ?? []);
  }

  get(conflict: string): Resolution | undefined {
    return resolutionSchema.safeParse(this.state.get(KEY_PREFIX + conflict)).data;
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
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => {
      const uri = input instanceof vscode.TabInputText ? input.uri : undefined;
      return uri?.scheme === SCHEME ? uri.query === conflict : uri?.toString() === drafts;
    });
}
