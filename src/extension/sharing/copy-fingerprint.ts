import * as vscode from 'vscode';
import { Identity } from '../../ledger/identity';
import { inertText } from '../notification-text';
import { grouped } from './wording';

/** A founder can admit a key before it joins, so this needs no room. */
export async function copyOwnFingerprint(quipuHome: string): Promise<void> {
  await copyFingerprint((await Identity.load(quipuHome)).home, 'your');
}

export async function copyFingerprint(home: string, whose: string): Promise<void> {
  await vscode.env.clipboard.writeText(grouped(home));
  const text = `Copied ${whose} fingerprint: ${grouped(home)}`;
  void vscode.window.showInformationMessage(inertText(text));
}
