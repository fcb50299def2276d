import type * as vscode from 'vscode';
import type { Log } from '../../common/log';
import type { Previews } from '../review/previews';
import type { Drafts } from './drafts';

/** What all the panels of a window share. */
export interface PanelServices {
  extension: vscode.ExtensionContext;
  drafts: Drafts;
  previews: Previews;
  log: Log;
}
