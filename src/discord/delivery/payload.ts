import { MessageFlags, type APIMessage } from 'discord-api-types/v10';
import { canonicalJson, sha256 } from '../../ledger/hash';
import type { RestRequest } from '../gateway/contract';
import { LIMITS } from '../text/limits';
import { masked } from '../text/mask';
import type { Body } from './contract';

const DIGEST_LENGTH = 32;
/** The fields of embeds, components and files that people read. An id must come back unchanged. */
const READ = ['content', 'text', 'title', 'description', 'name', 'value', 'label', 'placeholder'];

/** A send and an edit take the same fields. Each is given, since an edit keeps what is left out. */
export function payloadOf(
  body: Body,
  ownerId: string,
): Pick<RestRequest, 'files'> & { body: object } {
  const { content, embeds = [], components = [], files = [], pingsOwner } = body;
  return {
    body: {
      content,
      embeds,
      components,
      attachments: files.map(({ name }, id) => ({ id: String(id), filename: name })),
      // The flag that stops link previews would hide our own embeds too.
      flags: embeds.length > 0 ? 0 : MessageFlags.SuppressEmbeds,
      allowed_mentions: { parse: [], users: pingsOwner ? [ownerId] : [], replied_user: false },
    },
    files: files.length > 0 ? files : undefined,
  };
}

export function maskedBody(body: Body): Body {
  const json = JSON.stringify(body, function (this: object, field, value: unknown) {
    // An option of a menu has a `value` too, which is its id.
    const isId = field === 'value' && 'label' in this;
    return typeof value === 'string' && READ.includes(field) && !isId ? masked(value) : value;
  });
  return JSON.parse(json) as Body;
}

/** Of a body that is masked, so that a weak secret cannot be guessed from it. */
export function digestOf(body: Body): string {
  return sha256(canonicalJson(body)).slice(0, DIGEST_LENGTH);
}

/** What a body and the message that it became have in common, though Discord tidies text. */
export function likenessOf({ content }: Body | APIMessage): string {
  return sha256(content.replace(/[^\p{L}\p{N}]/gu, '')).slice(0, DIGEST_LENGTH);
}

export function nonceOf(home: string, key: string, channelId: string): string {
  return sha256(canonicalJson([home, key, channelId])).slice(0, LIMITS.nonce);
}
