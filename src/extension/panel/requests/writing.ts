import * as vscode from 'vscode';
import { findPeerConversation } from '../../../room/peers/find';
import { faultInMessage } from '../../../room/peers/rights';
import type { WritingRequest } from '../../../webview/protocol/writing';
import { expandFor } from '../../prompts/agent-variables';
import { readLibrary } from '../../prompts/library';
import { agentFolder } from '../../rooms/agent-folder';
import { attachmentFor, fileOfDrop } from '../../writing/attachments';
import { setComposerFocus } from '../../writing/composer-focus';
import type { Handlers } from './handler';

export const writingHandlers: Handlers<WritingRequest> = {
  saveDraft({ scope, text, attachments }, { drafts, source }) {
    drafts.save(scope, { text, attachments }, source);
    return Promise.resolve(undefined);
  },
  async findMentions({ scope, query }, { room }) {
    const { findMentions } = await import('../../writing/mentions');
    return findMentions(agentFolder(room, scope), query);
  },
  async resolveDrop({ scope, uri, acceptsImages }, { room }) {
    const attachment = await attachmentFor(fileOfDrop(uri), { acceptsImages });
    const fault = findPeerConversation(room.view, scope) && faultInMessage('', [attachment]);
    if (fault) {
      throw new Error(fault);
    }
    return attachment;
  },
  listPrompts: () => Promise.resolve(readLibrary()),
  expandPrompt: ({ scope, text }, { room }) => expandFor(room, scope, text),
  async managePrompts() {
    await vscode.commands.executeCommand('quipu.managePrompts');
  },
  async reportFocus({ isFocused }, { source }) {
    await setComposerFocus(source, isFocused);
  },
};
