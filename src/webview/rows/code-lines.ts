/** Without their endings. A final line break begins no further line. */
export function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** Tabs that indent become spaces, or each would show as a mark. */
export function withSpacedIndent(line: string): string {
  return line.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length));
}
