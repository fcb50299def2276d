import { clipped, inertText } from '../notification-text';

/** `detail` may be the agent's own words. It comes last, so that it cannot pose as Quipu. */
export function newsText(agent: string, deed: string, title: string, detail = ''): string {
  const opening = `${agent} ${deed} in “${title}”`;
  const words = detail.replace(/\s+/g, ' ').trim();
  return inertText(words === '' ? `${opening}.` : `${opening}: ${clipped(words)}`);
}
