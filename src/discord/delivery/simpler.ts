import type { RefusalError } from '../gateway/contract';
import { codeBlock, fitted } from '../text/escape';
import { LIMITS } from '../text/limits';
import type { Body, Post } from './contract';
import { isAboutBody } from './refusals';

const NO_FILE = '-# Discord did not take the attachment. Quipu has all of it.';
const NOT_WHOLE = '-# Discord did not take all of this message. Quipu has all of it.';

/** `isBare` is the last resort: text alone, and as no reply. */
type Offer<Result> = (body: Body, isBare: boolean) => Promise<Result>;

/** Offers a body, and then ever simpler ones that say what they lack, until Discord takes one. */
export async function offered<Result>(
  body: Body,
  offer: Offer<Result>,
  onSimplify: (refusal: RefusalError) => void,
): Promise<Result> {
  const withoutFiles = { ...body, files: [], content: noted(body.content, NO_FILE) };
  for (const candidate of body.files?.length ? [body, withoutFiles] : [body]) {
    try {
      return await offer(candidate, false);
    } catch (error) {
      if (!isAboutBody(error)) {
        throw error;
      }
      onSimplify(error);
    }
  }
  return offer(bare(body), true);
}

/** Whether a post's text ends by saying that Discord has only a part of it. */
export function lacksPart(content: string): boolean {
  return [NO_FILE, NOT_WHOLE].some((note) => content.endsWith(note));
}

export function simplifying({ subject, body }: Post, { message }: RefusalError): string {
  const hint = body.files?.length ? ' A file needs the permission Attach Files.' : '';
  return `had a post (${subject.kind}) refused, and tries a simpler one: ${message}.${hint}`;
}

function bare({ content, embeds = [], components = [], files = [], pingsOwner }: Body): Body {
  const isWhole =
    [...embeds, ...components, ...files].length === 0 &&
    content.trim() !== '' &&
    content.length <= LIMITS.content;
  return { content: isWhole ? content : noted(content, NOT_WHOLE), pingsOwner };
}

function noted(content: string, note: string): string {
  const room = LIMITS.content - note.length - 1;
  // A cut could undo an escape or leave a fence open, so what is cut is shown as code.
  return `${content.length <= room ? content : fitted(content, room, codeBlock)}\n${note}`.trim();
}
