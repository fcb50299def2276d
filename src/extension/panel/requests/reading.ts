import * as vscode from 'vscode';
import type { ReadingRequest } from '../../../webview/protocol/reading';
import { plainOutput } from '../../../webview/shared/terminal-text';
import { columnForReading } from '../../reading/column';
import { openDiff } from '../../reading/open-diff';
import { openFile } from '../../reading/open-file';
import { readOnlyDocument } from '../../reading/read-only';
import { selectMatch } from '../../reading/select-match';
import { tokenRulesOf } from '../../reading/token-rules';
import { agentFolder } from '../../rooms/agent-folder';
import type { Handlers } from './handler';
import { placeHere } from './members';

export const readingHandlers: Handlers<ReadingRequest> = {
  async openFile(place, { room }) {
    await openFile(await placeHere(room, place.scope, place), agentFolder(room, place.scope));
  },
  async openDiff(diff, { extension }) {
    await openDiff(diff, extension);
  },
  async openOutput({ scope, call, sought }, { room, extension }) {
    const client = await room.open();
    const { output } = await client.run({ type: 'readOutput', scope, call });
    const document = readOnlyDocument('Output.log', plainOutput(output), extension);
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn: columnForReading(),
    });
    if (sought) {
      selectMatch(editor, sought);
    }
  },
  async copy({ text }) {
    await vscode.env.clipboard.writeText(text);
  },
  async readTheme({ name }) {
    return { rules: await tokenRulesOf(name) };
  },
};
