export type Verdict = 'allow' | 'ask' | 'deny';

/** The verdict on one thing that a call would do: a command of a line, a file, an address. */
export interface Finding {
  verdict: Verdict;
  /** What was judged, as `Tool(argument)`. */
  subject: string;
  /** What decided, and where that comes from: `Bash(npm test*) in user settings`. */
  rule: string;
  /** How the agent can do what it wanted without this. */
  advice?: string;
  /** A narrow rule that would allow it. Absent where no allow rule could. */
  proposal?: string;
}

const STRICTNESS: Record<Verdict, number> = { allow: 0, ask: 1, deny: 2 };

/** Of equally strict findings, the first. */
export function strictest(first: Finding, ...others: (Finding | undefined)[]): Finding {
  return others.reduce<Finding>(
    (held, other) => (other && STRICTNESS[other.verdict] > STRICTNESS[held.verdict] ? other : held),
    first,
  );
}
