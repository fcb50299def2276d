/** Why the pattern of a `Bash(…)` rule cannot be used, if it cannot. */
export function faultInCommandPattern(pattern: string): string | undefined {
  const unquoted = pattern.replace(/\\.|'[^']*'|"(\\.|[^"\\])*"/gs, '');
  return /['"]/.test(unquoted) ? 'a quote in its pattern is not closed' : undefined;
}
