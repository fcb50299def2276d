import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { AttachmentFiles } from '../../src/extension/panel/attachment-files';
import type { DraftAttachment } from '../../src/ledger/attachment';
import { tempFolder } from '../support/sandbox';

const FILE: DraftAttachment = { kind: 'file', path: '/project/a.ts' };

function withOneDraft() {
  const folder = tempFolder();
  const warnings: string[] = [];
  const files = new AttachmentFiles(folder, (message) => warnings.push(message));
  files.write('scope', [FILE]);
  return { files, warnings, file: path.join(folder, ...readdirSync(folder)) };
}

test('a draft’s attachments come back, and one without any is no fault', () => {
  const { files, warnings } = withOneDraft();
  expect(files.read('scope')).toEqual([FILE]);
  expect(files.read('other')).toEqual([]);
  expect(warnings).toEqual([]);
});

test.each([
  ['is cut short', '[{"kind":"file","pa', []],
  ['has one bad entry', JSON.stringify([{ kind: 'file' }, FILE]), [FILE]],
])('a file that %s is set aside with one warning, and the rest is kept', (_, text, rest) => {
  const { files, warnings, file } = withOneDraft();
  writeFileSync(file, text);

  expect(files.read('scope')).toEqual(rest);
  expect(files.read('scope')).toEqual(rest);
  expect(warnings).toEqual([expect.stringContaining(`${file}.damaged`)]);
  expect(readFileSync(`${file}.damaged`, 'utf8')).toBe(text);
});
