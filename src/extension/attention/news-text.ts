import { inertText } from '../notification-text';

/** VS Code hides a toast that is too tall for the window. */
const DETAIL_LIMIT = 200;

/** `detail` may be the agent's own words. It comes last, so that it cannot pose as Quipu. */
export function newsText(agent: string, deed: string, title: string, detail = ''): string {
  const opening = `${agent} ${deed} in “${title}”`;
  const words = detail.replace(/\s+/g, ' ').trim();
  return inertText(words === '' ? `${opening}.` : `${opening}: ${clipped(words)}`);
}

export function clipped(text: string): string {
  return text.length > DETAIL_LIMIT
    ? `${text.slice(0, DETAIL_LIMIT).replace(/\p{Surrogate}$/u, '')}…`
    : text;
}
