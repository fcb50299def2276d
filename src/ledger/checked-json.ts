// For caches in which a flipped digit would still be valid JSON, and would be believed.
import { sha256 } from './hash';

const CHECKED = /^\{"checksum":"(?<checksum>[0-9a-f]{16})","content":(?<json>.*)\}$/s;

export function toCheckedJson(content: unknown): string {
  const json = JSON.stringify(content);
  return `{"checksum":"${checksumOf(json)}","content":${json}}`;
}

/** Throws if the checksum is wrong. Text without one is parsed as it is, for a schema to judge. */
export function parseCheckedJson(text: string): unknown {
  const { checksum, json = text } = CHECKED.exec(text)?.groups ?? {};
  if (checksum !== undefined && checksum !== checksumOf(json)) {
    throw new Error('The checksum is wrong.');
  }
  return JSON.parse(json);
}

function checksumOf(json: string): string {
  return sha256(json).slice(0, 16);
}
