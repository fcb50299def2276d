import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { withoutMentions } from '../../src/agents/acp/mentions';
import { tempFolder } from '../support/sandbox';

async function sent(text: string) {
  const folder = tempFolder();
  mkdirSync(path.join(folder, 'private'));
  return (await withoutMentions([text], folder))[0];
}

test.each([
  '@.env',
  'see @private/plan.txt, please',
  'see\n@PRIVATE',
  '見て。@private/plan.txt',
  'see @private\u0301',
  'see @"a file.txt"',
  'see @/etc/passwd',
  'see @~/.netrc',
  'see @nothing/../../secret',
  'see @C:/secret',
])('%j could name a file', async (text) => {
  expect(await sent(text)).toBe(text.replace('@', '\\@'));
});

test.each(['npm i @types/node', '  @Input() name', 'write to me@private.test', 'a @ b'])(
  '%j stays as it is',
  async (text) => {
    expect(await sent(text)).toBe(text);
  },
);
