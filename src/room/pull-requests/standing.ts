import * as z from 'zod';

/** How a pull request stands just now. */
export interface Standing {
  title: string;
  state: 'open' | 'draft' | 'merged' | 'closed';
  /** Absent if it has none. */
  checks?: 'failing' | 'pending' | 'passing';
  /** Absent while the host works it out. */
  hasConflicts?: boolean;
  mergedAt?: number;
}

/** A check run has a conclusion, which is empty until it ends. A commit status has a state. */
const checkSchema = z.object({ conclusion: z.string().nullish(), state: z.string().nullish() });

const answerSchema = z.object({
  title: z.string(),
  state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
  isDraft: z.boolean(),
  mergeable: z.string(),
  mergedAt: z.string().nullable(),
  statusCheckRollup: z.array(checkSchema).nullable(),
});

/** What to ask `gh pr view --json` for. */
export const FIELDS = Object.keys(answerSchema.shape).join(',');

const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const;
const CONFLICTS: Record<string, boolean | undefined> = { CONFLICTING: true, MERGEABLE: false };
const PASSED = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];
const UNDECIDED = ['', 'PENDING', 'EXPECTED', 'STALE'];

export function parseStanding(json: string): Standing {
  const { title, state, isDraft, mergeable, mergedAt, statusCheckRollup } = parseAnswer(json);
  return {
    title,
    state: state === 'OPEN' && isDraft ? 'draft' : STATES[state],
    checks: sumUp(statusCheckRollup ?? []),
    hasConflicts: CONFLICTS[mergeable],
    mergedAt: mergedAt === null ? undefined : Date.parse(mergedAt),
  };
}

function parseAnswer(json: string): z.infer<typeof answerSchema> {
  try {
    return answerSchema.parse(JSON.parse(json));
  } catch (error) {
    throw new Error('The answer of gh was not understood.', { cause: error });
  }
}

function sumUp(checks: z.infer<typeof checkSchema>[]): Standing['checks'] {
  if (checks.length === 0) {
    return undefined;
  }
  const unpassed = checks
    .map(({ conclusion, state }) => conclusion ?? state ?? '')
    .filter((outcome) => !PASSED.includes(outcome));
  if (unpassed.length === 0) {
    return 'passing';
  }
  return unpassed.every((outcome) => UNDECIDED.includes(outcome)) ? 'pending' : 'failing';
}
