import type { SharingView } from './views';

export const NO_ACCESS =
  'The database’s URL is not known here. Run "Quipu: Share Room" in the editor, or set ' +
  'QUIPU_LEDGER_URL and quipu.team.room for the process that holds the room.';

/** In a few words, as for a status bar. */
export function syncLabel(view: SharingView): string {
  const waiting = `${view.waiting.toLocaleString('en')} waiting`;
  switch (view.state) {
    case 'connecting':
      return 'connecting';
    case 'inSync':
      return 'in sync';
    case 'sending':
      return waiting;
    case 'catchingUp':
      return `catching up, ${view.received.toLocaleString('en')} of ${view.total.toLocaleString('en')}`;
    case 'offline':
      return view.waiting > 0 ? `offline, ${waiting}` : 'offline';
    case 'off':
      return 'not syncing';
  }
}

/** The same with the room's name and the reason. */
export function syncSentence(view: SharingView): string {
  const subject = view.room === undefined ? 'Sharing' : `Shared room "${view.room}"`;
  return `${subject}: ${syncLabel(view)}.${'reason' in view ? ` ${view.reason}` : ''}`;
}
