import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { PromptBlock } from '../contract';
import type { AgentType } from '../types/agent-type';

export function contentOf(block: PromptBlock, { mishandlesLinks }: AgentType): ContentBlock {
  if (typeof block === 'string') {
    return { type: 'text', text: block };
  }
  if (block.type === 'image') {
    return block;
  }
  return mishandlesLinks
    ? { type: 'text', text: `The user mentions the file ${block.path}` }
    : {
        type: 'resource_link',
        name: path.basename(block.path),
        uri: pathToFileURL(block.path).href,
      };
}
