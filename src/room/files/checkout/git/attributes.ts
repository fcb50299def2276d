import path from 'node:path';
import { paced } from '../paced';
import type { Repository } from './repository';

/** How a file on disk may differ from git's object: in its line endings, or in any way. */
export type Conversion = 'crlf' | 'filter';

const FILTERING = new Set(['filter', 'ident', 'working-tree-encoding']);

/** Leaves out the files that git writes as they are. */
export async function conversionsOf(
  repository: Repository,
  files: string[],
): Promise<Map<string, Conversion>> {
  if (files.length === 0) {
    return new Map();
  }
  const { crlf } = await repository.settings();
  const start = path.join(repository.top, path.sep).length;
  const input = files.map((file) => `${file.slice(start).replaceAll(path.sep, '/')}\0`).join('');
  const fields = await repository.fields(['check-attr', '--all', '--stdin', '-z'], { input });
  if (!fields) {
    return new Map(files.map((file) => [file, 'filter']));
  }
  const conversions = new Map<string, Conversion>(
    crlf === 'any' ? files.map((file) => [file, 'crlf']) : [],
  );
  for await (const [name = '', attribute = '', value] of paced(inThrees(fields))) {
    const file = path.join(repository.top, name);
    const asksForCrlf =
      attribute === 'eol' ? value === 'crlf' : attribute === 'text' && crlf === 'text';
    if (value !== 'unset' && FILTERING.has(attribute)) {
      conversions.set(file, 'filter');
    } else if (value !== 'unset' && asksForCrlf && !conversions.has(file)) {
      conversions.set(file, 'crlf');
    }
  }
  return conversions;
}

function* inThrees(fields: string[]): Generator<string[]> {
  for (let at = 0; at < fields.length; at += 3) {
    yield fields.slice(at, at + 3);
  }
}
