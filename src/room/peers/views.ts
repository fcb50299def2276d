import type { Attachment } from '../../ledger/attachment';
import type { ConversationView } from '../conversation-view';

/** Both are absent from the view of a room that has never been shared. */
export interface PeerViews {
  peers?: PeerView[];
  formerPeers?: PeerView[];
}

/** Another member of the shared room, with all that runs on their machine. */
export interface PeerView {
  /** The fingerprint of their key. */
  home: string;
  name: string;
  /** Why no message can be sent to their conversations, as a sentence. Absent if one can. */
  whyReadOnly?: string;
  /** In the order in which they were added. */
  agents: PeerAgentView[];
}

export interface PeerAgentView {
  id: string;
  name: string;
  /** Absent until the agent's own record has arrived. */
  type?: string;
  avatar?: string;
  /** The member has removed it. It is listed only for the sake of its conversations. */
  isRemoved: boolean;
  /** The same as a member's, with the reasons that are this agent's own. */
  whyReadOnly?: string;
  /** Most recently opened first. */
  conversations: PeerConversationView[];
}

/** It has no process here and no turn to stop, and `waiting` means for its member. */
export interface PeerConversationView extends ConversationView {
  waitsFor?: 'approval' | 'answer';
  /** This home's messages that the member's has not taken, oldest first. */
  outgoing: OutgoingMessage[];
}

export interface OutgoingMessage {
  /** The one that it opens if it is taken. */
  turn: string;
  text: string;
  /** Their texts are cut to a preview. */
  attachments: Attachment[];
  /** The host's reason. Absent while it is pending. */
  refusal?: string;
}
