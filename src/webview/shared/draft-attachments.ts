import type { DraftAttachment, Image } from '../../ledger/attachment';
import { MOST_IMAGE_LENGTH } from '../../ledger/attachment-limits';

/** The largest image, in bytes, whose base64 stays within the limit. */
export const MOST_IMAGE_BYTES = (MOST_IMAGE_LENGTH / 4) * 3;

const SIGNATURES: [Image['mimeType'], RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
];

/** By the first bytes, since models refuse an image whose stated type is not its real one. */
export function imageTypeOf(bytes: Uint8Array): Image['mimeType'] | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}

/** Adds those that are not there yet. */
export function withAttachments(
  present: DraftAttachment[],
  added: DraftAttachment[],
): DraftAttachment[] {
  return added.reduce(
    (all, next) => (all.some((each) => isSame(each, next)) ? all : [...all, next]),
    present,
  );
}

function isSame(first: Record<string, unknown>, second: Record<string, unknown>): boolean {
  return Object.keys({ ...first, ...second }).every((key) => first[key] === second[key]);
}
