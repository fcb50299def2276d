import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { verify } from '../../ledger/verify';
import { readLedgerFacts, readStoredLedger, type LedgerSite } from '../../room/data/stored-ledger';
import { describeSize } from '../../room/data/wording';
import { linkCheckIn } from '../../room/offers/links';
import { offer, type Choice } from '../choices';
import { createTerminal } from '../environment';
import { inertText } from '../notification-text';
import { pickText } from '../pick-text';
import type { FolderRoom } from '../rooms/folder-room';
import { whileBusy } from '../while-busy';
import { exportLedger, importLedger } from './transfer';

/** Says where the ledger is and how large, and offers what can be done with it. */
export async function showLedger(room: FolderRoom, site: LedgerSite): Promise<void> {
  const facts = await whileBusy('Reading the ledger', () => readLedgerFacts(site));
  const importing: Choice = {
    label: '$(desktop-download) Import...',
    description: 'Add the records of an export',
    run: () => importLedger(room),
  };
  const managing: Choice = {
    label: '$(database) Manage Rooms...',
    description: 'Find the room of a moved folder, or delete one',
    run: () => vscode.commands.executeCommand('quipu.manageRooms'),
  };
  const actions: Choice[] = [
    {
      label: '$(copy) Copy Path',
      detail: pickText(facts.path),
      run: () => vscode.env.clipboard.writeText(facts.path),
    },
    revealing(facts.path),
    {
      label: '$(export) Export...',
      description: 'Save every record as JSON Lines',
      run: () => exportLedger(site),
    },
    importing,
    {
      label: '$(verified) Verify',
      description: 'Check every hash, signature and link',
      run: () => verifyLedger(site),
    },
    managing,
  ];
  const size = `${counted(facts.records, 'record')}, ${describeSize(facts.bytes)}`;
  await offer(room.exists ? actions : [importing, managing], {
    title: `Ledger of ${room.folder.name}: ${size}`,
    placeHolder: room.exists ? 'What to do with it' : 'Quipu has not been used in this folder yet',
  });
}

/** A file manager shows only this machine's folders. */
function revealing(folder: string): Choice {
  const file = vscode.Uri.file(path.join(folder, 'ledger.sqlite'));
  return vscode.env.remoteName === undefined
    ? {
        label: '$(folder-opened) Reveal in File Manager',
        run: () => vscode.commands.executeCommand('revealFileInOS', file),
      }
    : {
        label: '$(terminal) Reveal in Terminal',
        run: () => createTerminal({ name: 'Ledger', cwd: folder }).show(),
      };
}

async function verifyLedger(site: LedgerSite): Promise<void> {
  const {
    records,
    faults,
    notes = [],
  } = await whileBusy('Verifying the ledger', () =>
    readStoredLedger(site, (store) => verify(store, linkCheckIn(site.folder))),
  );
  const checked = counted(records, 'record');
  const content = [...faults, ...notes].map((line) => `${line}\n`).join('');
  if (content !== '') {
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
  }
  if (faults.length === 0) {
    void vscode.window.showInformationMessage(`Verified ${checked}: no faults.`);
    return;
  }
  const message = `Found ${counted(faults.length, 'fault')} in ${checked} of ${site.folder}.`;
  void vscode.window.showErrorMessage(inertText(message));
}
