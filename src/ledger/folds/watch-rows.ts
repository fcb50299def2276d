import { counted } from '../../common/counted';
import { exactLine, oneLine } from '../../common/text';
import type { WatchReport } from '../watch-patches';
import { positionOf } from './order';
import type { MessageRow, NoticeRow } from './rows';
import type { Watch } from './watch';
import { describeEnd, describeFire, describeTerms } from './watch-words';

/** One where the watch was armed, and one where it ended. */
export function watchNotices(watch: Watch | undefined): NoticeRow[] {
  if (!watch) {
    return [];
  }
  const { id, name, command, armed, end } = watch;
  const arming: NoticeRow = {
    kind: 'notice',
    id,
    position: positionOf(armed),
    text: `The watch "${name}" is armed: ${exactLine(oneLine(command))}. ${describeTerms(watch)}`,
  };
  if (!end) {
    return [arming];
  }
  const text = `The watch "${name}" has ended: ${describeEnd(end.patch)}`;
  return [arming, { kind: 'notice', id: `${id}/end`, position: positionOf(end), text }];
}

/** The message with which a fired turn opens. */
export function firedMessage(
  reports: WatchReport[],
): Pick<MessageRow, 'from' | 'text' | 'isFired'> {
  const texts = reports.map(({ name, prompt, fires, leftOut }) =>
    [
      reports.length > 1 && `${name}:`,
      leftOut && `(${counted(leftOut, 'earlier fire')} left out)`,
      ...fires.map(describeFire),
      prompt && `→ ${prompt}`,
    ]
      .filter(Boolean)
      .join('\n'),
  );
  return { from: nameWatches(reports), text: texts.join('\n\n'), isFired: true };
}

function nameWatches(reports: WatchReport[]): string {
  const names = reports.map(({ name }) => `"${name}"`).join(', ');
  return `${reports.length === 1 ? 'Watch' : 'Watches'} ${names}`;
}
