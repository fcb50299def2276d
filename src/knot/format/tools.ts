import { parseRule, patternToolNamed } from '../../policy/rule';

/** The names of pi, as Quipu's rules. Those of Claude Code are rules already. */
export const TOOL_NAMES: Record<string, string[]> = {
  read: ['Read'],
  grep: ['Read'],
  find: ['Read'],
  ls: ['Read'],
  edit: ['Edit'],
  write: ['Edit'],
  fs: ['Read', 'Edit'],
  bash: ['Bash'],
  web: ['WebFetch', 'WebSearch'],
};

/** Throws if the name is malformed. Undefined for a name that Quipu has no meaning for. */
export function rulesOfTool(name: string): string[] | undefined {
  if (Object.hasOwn(TOOL_NAMES, name.toLowerCase())) {
    return TOOL_NAMES[name.toLowerCase()];
  }
  const { tool, pattern } = parseRule(name);
  if (pattern !== undefined) {
    return [`${tool}(${pattern})`];
  }
  return (patternToolNamed(tool) ?? /^(mcp__|websearch$)/i.test(tool)) ? [tool] : undefined;
}
