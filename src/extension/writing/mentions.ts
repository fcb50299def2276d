import path from 'node:path';
import * as vscode from 'vscode';
import type { Mention } from '../../webview/protocol/writing';
import { allTabs } from '../panel/editor-tabs';
import { pathIn, type Folder } from '../rooms/agent-folder';
import { bestMatches, FileIndex } from './file-index';
import { listFiles, type Exclusions } from './list-files';
import { problemsAttachment, problemsIn, type Problem } from './problems';

const MOST_PATHS = 40;
const MOST_FILES_WITH_PROBLEMS = 8;
/** From this much of the word "problems" on, the user means it rather than a file. */
const TELLING_LENGTH = 4;

const indexes = new Map<string, FileIndex>();

/** What `@query` may stand for: open files, then problems, then the rest of the folder. */
export async function findMentions(folder: Folder, typed: string): Promise<Mention[]> {
  const query = typed.replaceAll('\\', '/').replace(/^\.\//, '');
  const open = openFilesIn(folder);
  const first = query === '' ? open : bestMatches(query, open, MOST_PATHS);
  const rest = (await indexOf(folder).find(query, MOST_PATHS)).filter(
    (listed) => !first.includes(listed),
  );
  return [
    ...first.map((listed) => pathMention(folder, listed)),
    ...problemMentions(folder, query),
    ...rest.map((listed) => pathMention(folder, listed)),
  ];
}

function indexOf(folder: Folder): FileIndex {
  const root = folder.uri.fsPath;
  const index = indexes.get(root) ?? new FileIndex(() => listFiles(root, exclusionsOf(folder)));
  indexes.set(root, index);
  return index;
}

function exclusionsOf(folder: Folder): Exclusions {
  const settings = vscode.workspace.getConfiguration(undefined, folder.uri);
  const patterns = {
    ...settings.get<Record<string, unknown>>('files.exclude'),
    ...settings.get<Record<string, unknown>>('search.exclude'),
  };
  return {
    // An exclusion with a `when` clause is an object, and is not applied.
    globs: Object.keys(patterns).filter((glob) => patterns[glob] === true),
    usesIgnoreFiles: settings.get('search.useIgnoreFiles') !== false,
  };
}

/** The ones in sight come first. */
function openFilesIn(folder: Folder): string[] {
  const paths = allTabs()
    .sort((a, b) => Number(b.isActive) - Number(a.isActive))
    .flatMap(({ input }) => (input instanceof vscode.TabInputText ? [input.uri] : []))
    .flatMap((uri) => pathIn(folder, uri) ?? []);
  return [...new Set(paths)];
}

function pathMention(folder: Folder, listed: string): Mention {
  const { dir, base } = path.posix.parse(listed);
  const kind = listed.endsWith('/') ? 'folder' : 'file';
  return {
    label: base,
    detail: dir,
    attachment: { kind, path: path.resolve(folder.uri.fsPath, listed) },
  };
}

function problemMentions(folder: Folder, query: string): Mention[] {
  const problems = 'problems'.startsWith(query.toLowerCase()) ? problemsIn(folder) : [];
  if (problems.length === 0) {
    return [];
  }
  const mention = (some: Problem[], place: string): Mention => ({
    label: 'Problems',
    detail: `${some.length} in ${place}`,
    attachment: problemsAttachment(some, folder),
  });
  const files = [...new Set(problems.map(({ uri }) => uri.fsPath))];
  const offered = query.length >= TELLING_LENGTH && files.length > 1 ? files : [];
  return [
    mention(problems, folder.name),
    ...offered.slice(0, MOST_FILES_WITH_PROBLEMS).map((file) =>
      mention(
        problems.filter(({ uri }) => uri.fsPath === file),
        pathIn(folder, vscode.Uri.file(file)) ?? file,
      ),
    ),
  ];
}
