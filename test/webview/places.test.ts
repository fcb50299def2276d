import { describe, expect, test } from 'vitest';
import { mentionsIn, placeOfLink } from '../../src/webview/markdown/places';

describe('a mention', () => {
  test.each([
    ['src/app.ts:12', { path: 'src/app.ts', line: 12 }],
    ['app.ts:12:5', { path: 'app.ts', line: 12, column: 5 }],
    ['./a.py:10-20', { path: './a.py', line: 10, endLine: 20 }],
    ['/home/me/a.unusual:3', { path: '/home/me/a.unusual', line: 3 }],
    [String.raw`C:\code\a.cs:7`, { path: String.raw`C:\code\a.cs`, line: 7 }],
    ['app/(shop)/[id]/page.tsx:4', { path: 'app/(shop)/[id]/page.tsx', line: 4 }],
    ['.github/workflows/ci.yml:9', { path: '.github/workflows/ci.yml', line: 9 }],
    ['Makefile:2', { path: 'Makefile', line: 2 }],
    ['.env:1', { path: '.env', line: 1 }],
    ['文書/説明.md:3', { path: '文書/説明.md', line: 3 }],
  ])('%s is found within punctuation, and links to the same place', (mention, place) => {
    for (const text of [mention, `See ${mention}.`, `(${mention})`, `[${mention}]: wrong`]) {
      const found = mentionsIn(text);
      expect(found.map((each) => each.place)).toEqual([place]);
      expect(text.slice(found[0]?.start, found[0]?.end)).toBe(mention);
    }
    expect(placeOfLink(mention)).toEqual(place);
  });

  test.each([
    'at 12:30 or 09:15:59',
    '2026-01-02T10:20:30.123Z',
    'localhost:3000 127.0.0.1:8080 example.com:443 db.prod:5432',
    'https://example.com/app.js:10 http://localhost:3000/a.js:1 https://x.test/?f=a.js:3',
    'example.com/app.js:10 docker.io/library/node:20',
    'a ratio of 16:9, John 3:16, v1.2:3, user@host.net:22',
    'app.ts:0 app.ts:12px app.js:1.5 app.ts',
    String.raw`\\server\share\a.ts:1 //server/share/a.ts:1`,
  ])('is not seen in %s', (text) => {
    expect(mentionsIn(text)).toEqual([]);
  });

  test('is still found after a huge word', () => {
    const text = `${'a/'.repeat(100_000)} ${'[a]'.repeat(50_000)} a.ts:1`;
    expect(mentionsIn(text).map(({ place }) => place.path)).toEqual(['a.ts']);
  });
});

describe('a link', () => {
  test.each([
    ['docs/guide.md', { path: 'docs/guide.md' }],
    ['guide.md#setup', { path: 'guide.md' }],
    ['my%20notes.txt#L3-L5', { path: 'my notes.txt', line: 3, endLine: 5 }],
    ['100%.txt', { path: '100%.txt' }],
    ['file:///tmp/a.ts#L4C2', { path: '/tmp/a.ts', line: 4, column: 2 }],
    ['file:///c%3A/code/a.ts:8', { path: 'c:/code/a.ts', line: 8 }],
  ])('to %s leads to a file', (address, place) => {
    expect(placeOfLink(address)).toEqual(place);
  });

  test.each([
    '',
    '#top',
    'command:workbench.action.quit',
    'command%3Aworkbench.action.quit',
    'vscode://file/tmp/a.ts:1',
    'javascript:1',
    'data:text/html,x',
    'tel:123',
    'www.example.com/a.js',
    'file://server/share/a.ts',
    'file:////server/share/a.ts',
    '%5C%5Cserver%5Cshare',
  ])('to "%s" does not', (address) => {
    expect(placeOfLink(address)).toBeUndefined();
  });
});
