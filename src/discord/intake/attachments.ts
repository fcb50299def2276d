import type { APIAttachment } from 'discord-api-types/v10';
import { attempt } from '../../common/attempt';
import type { DraftAttachment, Image } from '../../ledger/attachment';
import { MOST_ATTACHED_TEXT, MOST_IMAGE_LENGTH } from '../../ledger/attachment-limits';
import { isFinal } from '../delivery/refusals';
import type { Bot } from '../gateway/contract';

const MOST_BYTES = { image: (MOST_IMAGE_LENGTH / 4) * 3, text: MOST_ATTACHED_TEXT * 4 };
const TRIES = 3;

const REASONS = {
  image: 'it is larger than the 3.75 MB that models take',
  text: `it is longer than ${MOST_ATTACHED_TEXT.toLocaleString('en')} characters`,
  otherKind: 'only text and PNG, JPEG, GIF and WebP images can be attached',
  noImages: 'this agent does not accept images',
  gone: 'it could not be downloaded',
};

/** Discord goes by the name, so that TypeScript is "video/mp2t". The bytes decide in the end. */
const MAY_BE_TEXT = /^text\/|charset=|json|xml|yaml|toml|sql|script|x-sh|mp2t|octet-stream/i;
const MAY_BE_IMAGE = /^image\/(png|jpeg|gif|webp)/i;

/** Models refuse an image whose bytes are not of the type that it is said to be. */
const SIGNATURES: [Image['mimeType'], RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8/],
  ['image/webp', /^RIFF[^]{4}WEBP/],
];

export interface LeftOut {
  name: string;
  reason: string;
}

export function mayBeImage({ content_type: type = '' }: APIAttachment): boolean {
  return MAY_BE_IMAGE.test(type);
}

/** What of a message's files an agent can take, and why it does not get the others. */
export async function fetchAttachments(
  bot: Bot,
  files: APIAttachment[],
  { acceptsImages }: { acceptsImages: boolean },
): Promise<{ attachments: DraftAttachment[]; leftOut: LeftOut[] }> {
  const results = await Promise.all(files.map((file) => fetchOne(bot, file, acceptsImages)));
  return {
    attachments: results.filter((result) => 'kind' in result),
    leftOut: results.filter((result) => 'reason' in result),
  };
}

async function fetchOne(
  bot: Bot,
  { filename: name, content_type: type = 'text/plain', size, url }: APIAttachment,
  acceptsImages: boolean,
): Promise<DraftAttachment | LeftOut> {
  const kind = MAY_BE_IMAGE.test(type) ? 'image' : 'text';
  if (kind === 'text' && !MAY_BE_TEXT.test(type)) {
    return { name, reason: REASONS.otherKind };
  }
  if (kind === 'image' && !acceptsImages) {
    return { name, reason: REASONS.noImages };
  }
  if (size > MOST_BYTES[kind]) {
    return { name, reason: REASONS[kind] };
  }
  const bytes = await download(bot, url, MOST_BYTES[kind]);
  if (!bytes) {
    return { name, reason: REASONS.gone };
  }
  return kind === 'image' ? asImage(name, bytes) : asText(name, bytes);
}

function asImage(name: string, bytes: Buffer): DraftAttachment | LeftOut {
  const start = bytes.toString('latin1', 0, 12);
  const mimeType = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  return mimeType
    ? { kind: 'image', name, mimeType, data: bytes.toString('base64') }
    : { name, reason: REASONS.otherKind };
}

function asText(name: string, bytes: Buffer): DraftAttachment | LeftOut {
  const text = attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  if (text === undefined || text.includes('\0')) {
    return { name, reason: REASONS.otherKind };
  }
  return text.length > MOST_ATTACHED_TEXT
    ? { name, reason: REASONS.text }
    : { kind: 'text', name, text };
}

/** One file must not hold up a thread for good. In an outage it rejects, and the message waits. */
async function download(bot: Bot, url: string, limit: number): Promise<Buffer | undefined> {
  for (let tries = 0; tries < TRIES; tries++) {
    try {
      return Buffer.from(await bot.download(url, limit));
    } catch (error) {
      if (isFinal(error)) {
        break;
      }
      if (bot.connection.state !== 'connected') {
        throw error;
      }
    }
  }
  return undefined;
}
