import type { WritingRequest } from '../../../webview/protocol/writing';
import type { Handlers } from './handler';

export const writingHandlers: Handlers<WritingRequest> = {
  async saveDraft({ scope, text, attachments }, { drafts, source }) {
    await drafts.save(scope, { text, attachments }, source);
  },
};
