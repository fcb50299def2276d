import type { Call } from '../ledger/call';
import type { ListedRule, Policy } from './policy';
import { parseRule } from './rule';

/** The tools of a knot's run, as rules. `label` says where they come from. */
export interface Grant {
  tools: string[];
  label: string;
}

const TOOLS: Partial<Record<Call['kind'], string>> = {
  read: 'Read',
  search: 'Read',
  edit: 'Edit',
  shell: 'Bash',
  fetch: 'WebFetch',
};

/** A run's commit runs these, so editing one would be as good as having a shell. */
const GIT_HOOKS: ListedRule = {
  tool: 'Edit',
  pattern: '**/{.husky,.githooks,.pre-commit-config.yaml,lefthook.yml}',
  verdict: 'ask',
  label: 'a git hook, which the run’s commit would run',
  onlyTightens: true,
};

/**
 * The rules for one kind of call under a grant, which takes the preset's place. A kind that it names
 * passes, inside the folder, and one that it does not is denied. Ask and deny rules stay as they are.
 */
export function underGrant(policy: Policy, { tools, label }: Grant, kind: Call['kind']): Policy {
  const tool = TOOLS[kind];
  const granted = tools.map(parseRule);
  const named = granted.filter((rule) => rule.tool === tool);
  const narrow = granted
    .filter((rule) => rule.pattern !== undefined || tool === undefined)
    .map((rule): ListedRule => ({ ...rule, verdict: 'allow', label }));
  const base = { ...policy, presetLabel: label, rules: [...policy.rules, ...narrow, GIT_HOOKS] };

  if (named.some(({ pattern }) => pattern === undefined)) {
    return { ...base, preset: tool === 'Read' || tool === 'Edit' ? 'edits' : 'bypass' };
  }
  if (tool === undefined || named.length > 0) {
    return { ...base, preset: 'ask' };
  }
  const rules = policy.rules.filter(({ verdict }) => verdict !== 'allow');
  // Some agents read only through a shell, and "strict" lets just such commands pass.
  const mayRead = tool === 'Bash' && tools.includes('Read');
  const denial: ListedRule = { tool, verdict: 'deny', label: `${label}, which leave out ${tool}` };
  return { ...base, preset: 'strict', rules: mayRead ? rules : [...rules, denial] };
}
