import * as z from 'zod';

export interface Prompt {
  id?: string;
  name: string;
  text: string;
}

export interface Library {
  prompts: Prompt[];
  /** What is malformed in the setting, as sentences. */
  problems: string[];
}

const filled = (field: string): z.ZodString =>
  z.string(`needs a "${field}" that is a string`).regex(/\S/, `has a blank "${field}"`);

const promptSchema = z.object(
  { id: filled('id').optional(), name: filled('name'), text: filled('text') },
  'must be an object with a "name" and a "text"',
);

/** Reads the setting entry by entry, so that one mistake does not hide the other prompts. */
export function parseLibrary(setting: unknown): Library {
  if (!Array.isArray(setting)) {
    return { prompts: [], problems: setting === undefined ? [] : [notAList('quipu.prompts')] };
  }
  const library: Library = { prompts: [], problems: [] };
  setting.forEach((entry: unknown, index) => {
    const { data, error } = promptSchema.safeParse(entry);
    const isRepeat = data?.id !== undefined && library.prompts.some(({ id }) => id === data.id);
    if (data && !isRepeat) {
      library.prompts.push(data);
    } else {
      const fault = error?.issues[0]?.message ?? 'has the "id" of an earlier one';
      library.problems.push(`Entry ${index + 1} of quipu.prompts ${fault}.`);
    }
  });
  return library;
}

export function notAList(key: string): string {
  return `The setting ${key} must be a list, written between [ and ].`;
}

/** What a startup prompt refers to. One that had no id when it was chosen is known by its name. */
export function findPrompt(prompts: Prompt[], reference: string): Prompt | undefined {
  return (
    prompts.find(({ id }) => id === reference) ?? prompts.find(({ name }) => name === reference)
  );
}

/** Its id, or one to give it. That is its name where agents may know it by that. */
export function idFor(prompts: Prompt[], { id, name, text }: Prompt): string {
  const known = findPrompt(prompts, name);
  const isKnownByName = known?.id === undefined && known?.text === text;
  return id ?? (isKnownByName ? name : crypto.randomUUID());
}

/**
 * The entries with one prompt changed, or removed if there is no change. All else stays as the
 * user wrote it, malformed entries and unknown fields included.
 */
export function withChange(
  entries: unknown[],
  prompt: Prompt,
  change: Partial<Prompt> | undefined,
): unknown[] {
  const index = entries.findIndex((entry) => isEntryOf(prompt, entry));
  if (index < 0) {
    throw new Error(`The prompt “${prompt.name}” has been changed or removed meanwhile.`);
  }
  return change
    ? entries.with(index, { ...(entries[index] as object), ...change })
    : entries.toSpliced(index, 1);
}

/** One that was written by hand may have no id, and is then known by its content. */
function isEntryOf({ id, name, text }: Prompt, entry: unknown): boolean {
  const { data } = promptSchema.safeParse(entry);
  if (!data || data.id !== id) {
    return false;
  }
  return id !== undefined || (data.name === name && data.text === text);
}
