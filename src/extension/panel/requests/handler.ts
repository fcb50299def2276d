import type { Answer, ConversationRequest } from '../../../webview/protocol';
import type { FolderRoom } from '../../rooms/folder-room';
import type { PanelServices } from '../services';

export interface RequestContext extends PanelServices {
  /** The room of the request's conversation. */
  room: FolderRoom;
  /** Stands for the panel that asks. */
  source: object;
}

export type Handlers<Request extends ConversationRequest> = {
  [Each in Request as Each['type']]: (
    request: Each,
    context: RequestContext,
  ) => Promise<Answer<Each['type']>>;
};
