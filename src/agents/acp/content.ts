import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { PromptBlock } from '../contract';

export function contentOf(block: PromptBlock): ContentBlock {
  if (typeof block === 'string') {
    return { type: 'text', text: block };
  }
  return block.type === 'image'
    ? block
    : {
        type: 'resource_link',
        name: path.basename(block.path),
        uri: pathToFileURL(block.path).href,
      };
}
