import * as vscode from 'vscode';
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
  resolveDrop: ({ uri, acceptsImages }) => attachmentFor(fileOfDrop(uri), { acceptsImages }),
  listPrompts: () => Promise.resolve(readLibrary()),
  expandPrompt: ({ scope, text }, { room }) => expandFor(room, scope, text),
  async managePrompts() {
    await vscode.commands.executeCommand('quipu.managePrompts');
  },
  async reportFocus({ isFocused }, { source }) {
    await setComposerFocus(source, isFocused);
  },
};
