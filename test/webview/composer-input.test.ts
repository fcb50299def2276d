import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FileIndex } from '../../src/extension/writing/file-index';
import { listFiles } from '../../src/extension/writing/list-files';
import { readFile } from '../../src/webview/composer/read-file';
import { shellCommandIn, triggerAt } from '../../src/webview/composer/syntax';

test.each([
  ['see @src/a', { sign: '@', query: 'src/a', start: 4, end: 10 }],
  ['/rev', { sign: '/', query: 'rev', start: 0, end: 4 }],
  ['mail me@example.com', undefined],
  ['/review this', undefined],
  ['/usr/bin', undefined],
  ['either /or', undefined],
  ['!npm i @scope', undefined],
])('the list that "%s" asks for', (text, trigger) => {
  expect(triggerAt(text, text.length)).toEqual(trigger);
});

test('only a first "!" makes a command', () => {
  expect(['! ls ', '!', ' !ls', 'ls!'].map(shellCommandIn)).toEqual([
    'ls',
    '',
    undefined,
    undefined,
  ]);
});

test.each([
  ['UTF-8', Buffer.from('café')],
  ['UTF-8 with a mark', Buffer.from('\ufeffcafé')],
  ['UTF-16', Buffer.from('\ufeffcafé', 'utf16le')],
  ['big-endian UTF-16', Buffer.from('\ufeffcafé', 'utf16le').swap16()],
])('a pasted file in %s is text', async (_, bytes) => {
  expect(await readFile(new File([bytes], 'a.log'))).toMatchObject({ kind: 'text', text: 'café' });
});

test('an image has the type of its bytes, whatever its name', async () => {
  const file = new File([Buffer.from('ffd8ffe000', 'hex')], 'a.png', { type: 'image/png' });
  expect(await readFile(file)).toMatchObject({ mimeType: 'image/jpeg', data: '/9j/4AA=' });
});

test('text is limited in characters, not bytes', async () => {
  const read = (length: number) => readFile(new File(['語'.repeat(length)], 'a.txt'));
  await expect(read(200_000)).resolves.toMatchObject({ kind: 'text' });
  await expect(read(200_001)).rejects.toThrow('longer than 200,000 characters');
  await expect(read(900_000)).rejects.toThrow('longer than 200,000 characters');
});

test('the list of files honours ignore files and exclusions', async () => {
  const root = folderWith({
    '.git/HEAD': '',
    '.gitignore': '\ufeff*.log\r\nout/\r\n',
    'a.log': '',
    'out/a.js': '',
    'src/.ignore': '!kept.log',
    'src/kept.log': '',
    'src/other.log': '',
    'src/vendor/b.js': '',
  });
  const list = async (usesIgnoreFiles: boolean) =>
    (await listFiles(root, { globs: ['**/vendor', '**/.*ignore'], usesIgnoreFiles })).sort();

  expect(await list(true)).toEqual(['src/', 'src/kept.log']);
  expect(await list(false)).toEqual([
    'a.log',
    'out/',
    'out/a.js',
    'src/',
    'src/kept.log',
    'src/other.log',
  ]);
});

test('the index matches loosely, and learns of new files', async () => {
  const root = folderWith({ 'src/message-box.ts': '', 'src/other.ts': '' });
  const index = new FileIndex(() => listFiles(root, { globs: [], usesIgnoreFiles: true }));
  expect(await index.find('msgbox', 5)).toEqual(['src/message-box.ts']);

  writeFileSync(path.join(root, 'fresh.ts'), '');
  await vi.waitFor(async () => expect(await index.find('fresh', 5)).toEqual(['fresh.ts']), 30_000);
});

function folderWith(files: Record<string, string>): string {
  const root = mkdtempSync(path.join(os.tmpdir(), 'quipu-files-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), text);
  }
  return root;
}
