import type { AlignType, Table } from 'mdast';
import { printable } from '../../common/text';
import { masked } from './mask';
import { runsOf } from './runs';

/** One long cell would otherwise pad every row. */
const MAX_COLUMN_WIDTH = 60;
const WIDE = /\p{Emoji_Presentation}|\ufe0f|[\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/u;

const characters = new Intl.Segmenter();

/** Discord does not render tables. These are the lines of one in columns: a header, a rule, the rows. */
export function tableLines(table: Table, source: string): string[] {
  const rows = table.children.map((row) =>
    row.children.map((cell) => {
      const text = runsOf(cell.children, source).map((run) => run.text);
      return printable(masked(text.join(''))).replace(/[\t\n]/g, ' ');
    }),
  );
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 1, Math.min(widthOf(cell), MAX_COLUMN_WIDTH));
    });
  }
  const lines = rows.map((row) =>
    row
      .map((cell, column) => padded(cell, widths[column] ?? 0, table.align?.[column]))
      .join(' | ')
      .trimEnd(),
  );
  return lines.toSpliced(1, 0, widths.map((width) => '-'.repeat(width)).join('-|-'));
}

function padded(cell: string, width: number, align: AlignType | undefined): string {
  const spare = Math.max(0, width - widthOf(cell));
  const before = { left: 0, center: Math.floor(spare / 2), right: spare }[align ?? 'left'];
  return ' '.repeat(before) + cell + ' '.repeat(spare - before);
}

function widthOf(text: string): number {
  const widths = Array.from(characters.segment(text), ({ segment }) =>
    WIDE.test(segment) ? 2 : 1,
  );
  return widths.reduce<number>((sum, width) => sum + width, 0);
}
