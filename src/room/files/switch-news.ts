import { counted } from '../../common/counted';
import type { Switch } from './checkout/contract';

export interface SwitchNews extends Switch {
  type: 'switched';
  /** The checkout's, absolute. */
  folder: string;
  /** Absent unless an agent did it. */
  by?: { scope: string; name: string };
  /** The agents that are in another turn there. */
  others: { id: string; name: string }[];
}

/** `place` is what the surface calls the folder. */
export function describeSwitch(
  { by, from, to, fileCount, others }: SwitchNews,
  place: string,
): string {
  const who = by?.name ?? 'Git';
  const deed =
    from === to
      ? `moved ${to} to another commit in ${place}`
      : `switched ${place} from ${from} to ${to}`;
  const names = new Intl.ListFormat('en-GB').format(others.map(({ name }) => name));
  const risk =
    others.length > 0 ? `, while ${names} ${others.length > 1 ? 'are' : 'is'} at work there` : '';
  const extent = fileCount > 0 ? ` (${counted(fileCount, 'file')})` : '';
  return `${who} has ${deed}${extent}${risk}.`;
}
