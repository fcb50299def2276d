import type { DraftAttachment, Image } from '../../ledger/attachment';
import { MOST_ATTACHED_TEXT } from '../../ledger/attachment-limits';
import { imageTypeOf, MOST_IMAGE_BYTES } from '../shared/draft-attachments';

/** No encoding needs more bytes than this for what counts as one character. */
const MOST_BYTES_A_CHARACTER = 3;
const HEAD_BYTES = 12;

/** Makes an attachment of a pasted or dropped file. Rejects with a message that is fit to show. */
export async function readFile(file: File): Promise<DraftAttachment> {
  const { name } = file;
  const mimeType = imageTypeOf(await bytesOf(file.slice(0, HEAD_BYTES), name));
  if (mimeType) {
    return { kind: 'image', name, ...(await readImage(file, mimeType)) };
  }

  // A longer file is refused either way, so its start is enough to tell why.
  const most = (MOST_ATTACHED_TEXT + 2) * MOST_BYTES_A_CHARACTER;
  const text = decode(await bytesOf(file.slice(0, most), name), file.size > most);
  if (text === undefined) {
    throw new Error(
      `${name} is neither Unicode text nor a PNG, JPEG, GIF or WebP image. Mention it with @ instead.`,
    );
  }
  if (text.length > MOST_ATTACHED_TEXT) {
    const limit = MOST_ATTACHED_TEXT.toLocaleString('en');
    throw new Error(`${name} is longer than ${limit} characters. Mention it with @ instead.`);
  }
  return { kind: 'text', name, text };
}

async function readImage(file: File, mimeType: Image['mimeType']): Promise<Image> {
  if (file.size > MOST_IMAGE_BYTES) {
    throw new Error(`The image ${file.name} is larger than the 3.75 MB that models take.`);
  }
  const bytes = await bytesOf(file, file.name);
  return { mimeType, data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) };
}

async function bytesOf(blob: Blob, name: string): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch (cause) {
    throw new Error(`Cannot read ${name}. If it is a folder, mention it with @.`, { cause });
  }
}

function decode(bytes: Uint8Array, isCut: boolean): string | undefined {
  try {
    const decoder = new TextDecoder(encodingOf(bytes), { fatal: true });
    const text = decoder.decode(bytes, { stream: isCut });
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Windows PowerShell writes its logs in UTF-16, with a byte order mark. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) {
    return 'utf-16le';
  }
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}
