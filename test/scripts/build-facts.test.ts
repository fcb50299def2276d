import { appendFileSync, cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { gatherBuildFacts } from '../../scripts/support/build-facts';
import { ROOT, tempFolder } from '../support/sandbox';

test('the facts of a build follow its source, wherever that lies', () => {
  const source = tempFolder();
  cpSync(path.join(ROOT, 'src'), source, { recursive: true });
  const before = gatherBuildFacts(source);
  expect(before).toEqual(gatherBuildFacts());

  const story = path.join(source, 'room', 'story');
  appendFileSync(path.join(story, 'narrator.ts'), "import { jam } from './jam';\n");
  writeFileSync(
    path.join(story, 'jam.ts'),
    "export const jam = (kind) => kind === 'medlar' && `cook ${counted(2, 'quince')}`;\n",
  );
  const after = gatherBuildFacts(source);

  expect(after.source).not.toBe(before.source);
  expect(after.rowWords).toBe(before.rowWords);
  const known = before.storyWords.split(' ');
  const added = after.storyWords.split(' ').filter((word) => !known.includes(word));
  expect(added).toEqual(['COOKS', 'QUINCES']);
});
