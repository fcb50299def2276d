import { ButtonStyle } from 'discord-api-types/v10';
import type { Call } from '../../../ledger/call';
import { describeCall, nameCall } from '../../../ledger/call-name';
import { diffText } from '../../../ledger/diff-text';
import { nameGuest } from '../../../ledger/folds/guest-words';
import type { Approval, Settlement } from '../../../ledger/folds/rows';
import { describeWatching } from '../../../ledger/folds/watch-words';
import { PLACES } from '../../../room/story/places';
import type { Body } from '../../delivery/contract';
import { EMOJI } from '../../glyphs';
import type { Action } from '../action';
import { bylineOf, type Asker } from '../asker';
import { button, form, labelled, rowsOf, textInput } from '../components';
import type { Form } from '../kind';
import { inLine, layOut, type Passage } from '../layout';

export const REASON = 'reason';
export const NOT_SHOWN_WHOLE =
  `${EMOJI.warning} Nothing was allowed, since Discord did not take all of this request. ` +
  'Allow it in the editor. To attach a long call, the bot needs the permission Attach Files.';
const LONGEST_REMARK = 200;

export interface ApprovalSetting {
  asker: Asker;
  ownerId: string;
  /** The room's. Paths are shown relative to it. */
  folder: string;
}

export function approvalCard(approval: Approval, setting: ApprovalSetting): Body {
  const { id, call, rule, guest, settlement } = approval;
  const { asker, ownerId, folder } = setting;
  const title = `${EMOJI.request} **Permission request: ${inLine(nameCall(call, folder).tool)}**`;
  // A guest may be behind the agent or the watch that prompted.
  const behind = guest && nameGuest(guest) !== asker.prompter ? [nameGuest(guest)] : [];
  const sheet = layOut({
    head: [
      settlement ? title : `${title} <@${ownerId}>`,
      bylineOf(asker),
      ...behind.map((name) => `On behalf of ${inLine(name, LONGEST_REMARK)}`),
    ],
    passages: passagesOf(call, setting),
    foot: [settlement ? outcomeOf(settlement) : `-# Rule: ${inLine(rule, LONGEST_REMARK)}`],
    fileName: 'call.txt',
  });
  if (settlement) {
    return sheet;
  }
  const components = rowsOf([
    button(action(id, 'allow'), 'Allow', { glyph: 'allow', style: ButtonStyle.Success }),
    button(action(id, 'deny'), 'Deny', { glyph: 'deny', style: ButtonStyle.Danger }),
    button(action(id, 'explain'), 'Deny with a reason'),
  ]);
  return { ...sheet, components, pingsOwner: true };
}

export function reasonForm(id: string): Form {
  const input = textInput(REASON, { required: false });
  return form(action(id, 'deny'), 'Deny the call', [
    labelled('Reason', 'The agent is told this.', input),
  ]);
}

/** As Markdown. */
export function outcomeOf(settlement: Settlement): string {
  const reason = settlement.reason ? `: ${inLine(settlement.reason, LONGEST_REMARK)}` : '';
  switch (settlement.outcome) {
    case 'allowed':
      return `${EMOJI.allow} Allowed ${PLACES[settlement.place]}`;
    case 'denied':
      return `${EMOJI.deny} Denied ${PLACES[settlement.place]}${reason}`;
    case 'cancelled':
      return `${EMOJI.stopped} Withdrawn${reason}`;
  }
}

function action(id: string, verb: 'allow' | 'deny' | 'explain'): Action {
  return { kind: 'approval', id, verb, details: [] };
}

function passagesOf(call: Call, { asker, folder }: ApprovalSetting): Passage[] {
  const named = { text: describeCall(call, folder) };
  switch (call.kind) {
    case 'shell':
      return [
        { text: call.command },
        { caption: 'Runs in:', text: call.cwd ?? asker.folder },
        ...(call.shell === undefined ? [] : [{ caption: `Run by ${call.shell}` }]),
        ...(call.leavesSandbox ? [{ caption: 'Runs outside the agent’s sandbox' }] : []),
        ...(call.watch ? [{ caption: describeWatching(call.watch) }] : []),
      ];
    case 'edit':
      return [
        named,
        ...call.diffs.map((diff) => ({ text: diffText(diff, folder), language: 'diff' })),
      ];
    case 'search':
      // Its name has only the pattern, if there are both.
      return call.pattern === undefined || call.glob === undefined
        ? [named]
        : [named, { caption: 'Only in files that match:', text: call.glob }];
    default:
      return [named];
  }
}
