import { describeCall, shorten } from '../../ledger/call-name';
import { nameGuest } from '../../ledger/folds/guest-words';
import type { Approval, Settlement } from '../../ledger/folds/rows';
import { sha256 } from '../../ledger/hash';
import { describeSettlement } from '../../webview/shared/settlement';
import { inertText } from '../notification-text';

/** VS Code cuts a message at 1,000 characters, and hides a toast too tall for the window. */
const CALL_LIMIT = 400;

/** The notification for a request. What the agent chose comes last, so it cannot pose as Quipu. */
export function requestText(asker: string, approval: Approval, folder: string): string {
  const { call, guest } = approval;
  const isElsewhere = call.kind === 'shell' && call.cwd !== undefined && call.cwd !== folder;
  const place = isElsewhere ? `in ${shorten(call.cwd ?? folder, folder)}, ` : '';
  const shown = inertText(`${place}${describeCall(call, folder)}`.slice(0, CALL_LIMIT + 1));
  const behalf = guest ? ` on behalf of ${inertText(nameGuest(guest))}` : '';
  const opening = `${inertText(asker)} needs approval${behalf} (${tagOf(approval)})`;
  if (shown.length <= CALL_LIMIT) {
    return `${opening}: ${shown}`;
  }
  const warning = 'The call is too long to show whole: read it in the panel.';
  return `${opening}. ${warning} It begins: ${shown.slice(0, CALL_LIMIT)}…`;
}

export function staleText(approval: Approval, settlement: Settlement): string {
  const how = inertText(describeSettlement(settlement));
  return `Request ${tagOf(approval)} was already settled, so nothing changed. ${how}.`;
}

/**
 * VS Code replaces a notification by a later one with the same text. The tag keeps equal calls
 * apart, and lets a new extension host replace the dead notification that its forerunner left.
 */
function tagOf(approval: Approval): string {
  return `#${sha256(approval.id).slice(0, 6)}`;
}
