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
  /** It changes nothing and reaches nothing beyond this machine. */
  isRead?: boolean;
}

/** The strictest finding of a call, with all the others. */
export interface Decision extends Omit<Finding, 'proposal' | 'isRead'> {
  findings: Finding[];
  /** Rules that would together allow a call that asks. Empty if no rules could. */
  proposals: string[];
}

export interface Explanation extends Decision {
  /** What is malformed or ignored in the settings. */
  problems: string[];
}

const STRICTNESS: Record<Verdict, number> = { allow: 0, ask: 1, deny: 2 };

/** Of equally strict findings, the first. */
export function strictest(first: Finding, ...others: (Finding | undefined)[]): Finding {
  return others.reduce<Finding>(
    (held, other) => (other && STRICTNESS[other.verdict] > STRICTNESS[held.verdict] ? other : held),
    first,
  );
}
