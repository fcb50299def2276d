import path from 'node:path';
import { counted } from '../../common/counted';
import type { RigNews, RunView } from '../../room/rig/views';
import { clipped, inertText } from '../notification-text';

/** One notification, for all the news of one kind that came together. */
export interface Notice {
  kind: 'failed' | 'uncommitted' | 'leftOut' | 'warning';
  text: string;
  runs: RunView[];
}

export function isNoteworthy(news: RigNews): boolean {
  return noticesOf([news]).length > 0;
}

/** What an agent or git has said comes last in each, so that it cannot pose as Quipu. */
export function noticesOf(burst: RigNews[]): Notice[] {
  const ended = burst.flatMap((news) => (news.type === 'runEnded' ? news.run : []));
  const messagesOf = (type: 'cycle' | 'warning'): string[] => [
    ...new Set(burst.flatMap((news) => (news.type === type ? news.message : []))),
  ];
  return [
    failures(ended.filter(({ outcome }) => outcome === 'failed')),
    failedCommits(ended.filter(({ committed }) => committed?.error !== undefined)),
    leftOutFiles(ended.filter(({ committed }) => committed?.leftOut.length)),
    warnings(messagesOf('cycle')),
    warnings(messagesOf('warning')),
  ].flatMap((notice) => (notice ? { ...notice, text: inertText(notice.text) } : []));
}

function failures(runs: RunView[]): Notice | undefined {
  const last = runs.at(-1);
  const opening = runs.length > 1 ? `${runs.length} runs failed, the last being` : 'A run failed:';
  return (
    last && { kind: 'failed', runs, text: `${opening} ${nameRun(last)}. ${quote(last.detail)}` }
  );
}

function failedCommits(runs: RunView[]): Notice | undefined {
  const last = runs.at(-1);
  if (!last) {
    return undefined;
  }
  const whose = runs.length > 1 ? `${runs.length} runs` : nameRun(last);
  const text = `The work of ${whose} is on disk, but its commit failed. `;
  return { kind: 'uncommitted', runs, text: text + quote(last.committed?.error) };
}

function leftOutFiles(runs: RunView[]): Notice | undefined {
  const files = [...new Set(runs.flatMap(({ committed }) => committed?.leftOut ?? []))];
  const text =
    `The rig did not commit ${counted(files.length, 'file')} in which you have uncommitted ` +
    `changes too: ${quote(files.map((file) => path.basename(file)).join(', '))}`;
  return files.length > 0 ? { kind: 'leftOut', runs, text } : undefined;
}

function warnings([first, ...others]: string[]): Notice | undefined {
  const opening = others.length > 0 ? `Rig (first of ${others.length + 1} warnings)` : 'Rig';
  return first === undefined
    ? undefined
    : { kind: 'warning', runs: [], text: `${opening}: ${quote(first)}` };
}

function nameRun({ knot, file }: RunView): string {
  return `${knot} on ${path.basename(file)}`;
}

function quote(text = ''): string {
  return clipped(text.replace(/\s+/g, ' ').trim());
}
