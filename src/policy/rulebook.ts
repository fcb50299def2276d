import { strictest, type Finding, type Verdict } from './finding';
import { ANY_TOOL, type ListedRule, type Policy } from './policy';
import { PRESETS, type Action } from './presets';

/** One thing to judge, with the way to hold a rule's pattern against it. */
export interface Question {
  tool: string;
  subject: string;
  /** `verdict` is the rule's own: a rule that restricts should match generously, an allow strictly. */
  matches: (pattern: string, verdict: Verdict) => boolean;
  proposal?: string;
}

const ACTIONS: Record<Action, string> = {
  readInside: 'a read inside the folder',
  readOutside: 'a read outside the folder',
  editInside: 'an edit inside the folder',
  other: 'a call that no list covers',
};

const rulesByTool = new WeakMap<Policy, Map<string, ListedRule[]>>();

/** Deny beats ask beats allow, and the preset decides the rest. */
export function judge(policy: Policy, question: Question, action: Action): Finding {
  const otherwise = byRule(policy, question, 'allow') ?? byPreset(policy, question, action);
  return restrict(policy, question, otherwise);
}

/** `otherwise`, unless a deny or an ask rule matches. */
export function restrict(policy: Policy, question: Question, otherwise: Finding): Finding {
  const byOwner = (rule: ListedRule): boolean => !rule.onlyTightens;
  const decided = byRule(policy, question, 'deny') ?? byRule(policy, question, 'ask', byOwner);
  const tightened = byRule(policy, question, 'ask');
  return decided ?? (tightened ? strictest(tightened, otherwise) : otherwise);
}

/** The deny or ask rule that matches, if one does. */
export function restriction(policy: Policy, question: Question): Finding | undefined {
  return byRule(policy, question, 'deny') ?? byRule(policy, question, 'ask');
}

/** What the preset alone says. */
export function byPreset(
  { preset, presetLabel = `the preset "${preset}"` }: Policy,
  { subject, proposal }: Pick<Question, 'subject' | 'proposal'>,
  action: Action,
): Finding {
  const rule = `${presetLabel}: ${ACTIONS[action]}`;
  return { verdict: PRESETS[preset][action], subject, rule, proposal };
}

function byRule(
  policy: Policy,
  { tool, subject, matches }: Question,
  verdict: Verdict,
  counts: (rule: ListedRule) => boolean = () => true,
): Finding | undefined {
  const rule = rulesFor(policy, tool).find(
    (each) =>
      each.verdict === verdict &&
      counts(each) &&
      (each.pattern === undefined || matches(each.pattern, verdict)),
  );
  return rule && { verdict, subject, rule: rule.label };
}

/** Sorted out once for each policy, because a search asks about every file. */
function rulesFor(policy: Policy, tool: string): ListedRule[] {
  const byTool = rulesByTool.get(policy) ?? new Map<string, ListedRule[]>();
  const rules =
    byTool.get(tool) ??
    policy.rules.filter((rule) => namesTool(foldTool(rule.tool), foldTool(tool)));
  rulesByTool.set(policy, byTool.set(tool, rules));
  return rules;
}

/** `mcp__server` covers all the tools of a server, and a final `*` any rest of a name. */
function namesTool(wanted: string, given: string): boolean {
  if (wanted === ANY_TOOL || wanted === given) {
    return true;
  }
  return wanted.endsWith('*')
    ? given.startsWith(wanted.slice(0, -1))
    : /^mcp__((?!__).)+$/.test(wanted) && given.startsWith(`${wanted}__`);
}

/** Codex reports the server `my-web` as `my_web`, and one rule must bind every agent. */
export function foldTool(name: string): string {
  return name.toLowerCase().replaceAll('-', '_');
}
