import * as vscode from 'vscode';
import type { ReadingRequest } from '../../../webview/protocol/reading';
import { openDiff } from '../../reading/open-diff';
import { openFile } from '../../reading/open-file';
import { tokenRulesOf } from '../../reading/token-rules';
import type { Handlers } from './handler';

export const readingHandlers: Handlers<ReadingRequest> = {
  async openFile(place, { room }) {
    await openFile(place, room.folder);
  },
  async openDiff(diff, { extension }) {
    await openDiff(diff, extension);
  },
  async copy({ text }) {
    await vscode.env.clipboard.writeText(text);
  },
  async readTheme({ name }) {
    return { rules: await tokenRulesOf(name) };
  },
};
