import { bisect } from './bisect';
import { usualEnding } from './conform';
import { UNKNOWN, type Content } from './content';
import type { Hunk, Line, Region } from './parts';
import type { Loss } from './verdict';

/** The file as some set of its hunks makes it. */
export interface Version {
  /** The hunks that are left out. */
  losses: Map<Hunk, Loss>;
  /** Absent until the file has a baseline. */
  formLine: Line | undefined;
  /** One for each line of `content`. */
  lines: Line[];
  content: Content;
}

/** A line shows if the hunk that added it stands, and none that removed it does. */
export function versionOf(weave: Line[], losses: Map<Hunk, Loss>): Version {
  const stands = (hunk: Hunk): boolean => !losses.has(hunk);
  const shows = ({ hunk, removers }: Line): boolean =>
    losses.size === 0 ? removers.length === 0 : stands(hunk) && !removers.some(stands);
  const formLine = weave.find((line) => line.form && shows(line));
  const form = formLine?.form ?? UNKNOWN.form;
  const root = form.type === 'text' && formLine && formLine.hunk.root;
  // An undo may bring back lines of a file that has since been deleted or replaced as a whole.
  const lines = weave.filter((line) => shows(line) && !line.form && line.hunk.root === root);
  const texts = ended(lines.map(({ text }) => text));
  return { losses, formLine, lines, content: { form, lines: texts } };
}

/** The lines of a region, as the indexes from `from` up to `to`. */
export function linesIn({ lines }: Version, region: Region): { from: number; to: number } {
  const from = bisect(lines, ({ place }) => place < region.from);
  const to = bisect(lines, ({ place }) => place <= region.to);
  return { from, to: Math.max(from, to) };
}

export function contentIn(version: Version, region: Region): Content {
  const { from, to } = linesIn(version, region);
  return { ...version.content, lines: version.content.lines.slice(from, to) };
}

/** A line that was the last may have no ending, and another edit may have put one after it. */
export function ended(lines: string[]): string[] {
  return lines.map((line, index) =>
    index === lines.length - 1 || line.endsWith('\n') ? line : line + usualEnding(lines),
  );
}
