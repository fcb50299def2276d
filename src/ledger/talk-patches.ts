import * as z from 'zod';
import { attachmentSchema } from './attachment';

/**
 * A member's request that another home send a message in a conversation that it hosts. All are in
 * the room's channel, since a record in the conversation itself would be an intrusion.
 */
export const TALK_PATCHES = {
  // talk:<founding>/<sender's home>/<host's home>/<id>
  'talk.requested': z.object({
    scope: z.string(),
    text: z.string(),
    attachments: z.array(attachmentSchema).optional(),
  }),
  /** By the sender. It also puts a refusal away. */
  'talk.withdrawn': z.object({}),
  /** These two are the host's. */
  'talk.taken': z.object({ turn: z.string() }),
  'talk.refused': z.object({ reason: z.string() }),
};

export const TALK_VERBS = Object.keys(TALK_PATCHES);

/** The artifact binds these, so a request means nothing in another room or from another key. */
export interface TalkParties {
  /** Of the shared room. */
  founding: string;
  sender: string;
  host: string;
}

export function talkArtifact({ founding, sender, host }: TalkParties, id: string): string {
  return `talk:${founding}/${sender}/${host}/${id}`;
}

export function partiesOf(artifact: string): TalkParties | undefined {
  const [, founding, sender, host] = /^talk:(\w+)\/(\w+)\/(\w+)\/\w+$/.exec(artifact) ?? [];
  return founding && sender && host ? { founding, sender, host } : undefined;
}
