/** Text as a Markdown code block, with a fence that nothing in it can close. */
export function fenced(text: string, language = ''): string {
  const runs = text.match(/`+/g) ?? [];
  const fence = '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length), 2) + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}
