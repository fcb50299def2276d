const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
] as const;

/** Such as "42s", "5m" or "2h 5m". Seconds go after a minute, so that a row seldom changes. */
export function describeElapsed(milliseconds: number): string {
  let rest = Math.max(0, Math.floor(milliseconds / 1000));
  const parts = UNITS.flatMap(([unit, length]) => {
    const count = Math.floor(rest / length);
    rest -= count * length;
    return count > 0 ? `${count}${unit}` : [];
  });
  return parts.length > 0 ? parts.slice(0, 2).join(' ') : `${rest}s`;
}

/** Without the folders of absolute paths, which would fill a narrow row and say least. */
export function shortCommand(commandLine: string): string {
  return commandLine
    .replace(/"[A-Za-z]:\\(?:[^"]*\\)?([^"\\]+)"/g, '$1')
    .replace(/(?<=^|\s)(?:[A-Za-z]:)?[\\/](?:\S*[\\/])?(?=[^\s\\/])/g, '');
}

export function programOf(commandLine: string): string {
  return shortCommand(commandLine).replace(/\s.*/s, '');
}

/** Such as "2 running, 1 failed", in the order of first mention. */
export function tally(words: string[]): string {
  return [...new Set(words)]
    .map((word) => `${words.filter((each) => each === word).length} ${word}`)
    .join(', ');
}
