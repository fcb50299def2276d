// Finds the files that an agent's text points to. It only reads the text: whether a file exists
// is learned when the reader clicks.
import type { FilePlace } from '../shared/file-place';

export interface Mention {
  start: number;
  end: number;
  place: FilePlace;
}

const NUMBER = String.raw`[1-9]\d{0,6}`;
const LINES = String.raw`:(?<line>${NUMBER})(?::(?<column>${NUMBER}))?(?:[-–](?<endLine>${NUMBER}))?`;
const PATH_CHARACTER = String.raw`[\p{L}\p{N}_.@~+\-\/\\]`;
/** A web framework's route, such as `[id]` or `(admin)/`. */
const ROUTE = String.raw`\[[\w.\-]+\]|\([\w\-]+\)(?=\/)`;

/** A path starts only at the start of a word, which keeps the search linear. URLs are passed over. */
const MENTION = new RegExp(
  String.raw`:\/\/\S*|(?<!${PATH_CHARACTER}|[\]\)])` +
    String.raw`(?<path>(?:[A-Za-z]:[\\\/])?(?:${PATH_CHARACTER}|${ROUTE}){1,260})${LINES}(?!\w|\.\d)`,
  'gu',
);
const LINES_AT_END = new RegExp(`${LINES}$`);
const LINES_IN_FRAGMENT = new RegExp(
  `^L?(?<line>${NUMBER})(?:C(?<column>${NUMBER}))?(?:-L?(?<endLine>${NUMBER}))?`,
);

const DRIVE = /^[A-Za-z]:[\\/]/;
const HOST = /^(localhost|[\d.]*\d|[^.].*\.(com|org|net|io|dev|ai|co|edu|gov|local|internal))$/i;
const FILE_WITHOUT_EXTENSION = /^((Make|Docker|Gem|Rake|Just|Jenkins)file|README|LICENSE|\.\w.*)$/;

/** Without a folder, only its extension tells `app.ts:80` from `db.prod:80`. */
const EXTENSIONS = new Set(
  `astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv cts dart erb erl ex exs fs go
  gradle graphql h hpp hs htm html ini ipynb java jl js json jsonc jsonl jsx kt kts less lock log lua
  m md mdx mjs ml mm mod mts nix php pl properties proto ps1 py pyi r rb rs rst sass scala scss sh
  sql svelte svg swift tex tf toml ts tsx txt vue xml yaml yml zig zsh`.split(/\s+/),
);

/** Each `path:line`, `path:line:column` and `path:first-last` in the text. */
export function mentionsIn(text: string): Mention[] {
  return [...text.matchAll(MENTION)].flatMap(({ 0: whole, index, groups }) =>
    groups?.path && isLocal(groups.path) && looksLikeFile(groups.path)
      ? [{ start: index, end: index + whole.length, place: placeAt(groups.path, groups) }]
      : [],
  );
}

/** Where a Markdown link leads, if that is a file on this machine. */
export function placeOfLink(address: string): FilePlace | undefined {
  const [target = '', fragment = ''] = address.replace(/^file:\/\/(?=\/)/i, '').split('#');
  const decoded = decode(target).replace(/^\/(?=[A-Za-z]:)/, '');
  const lines = LINES_AT_END.exec(decoded);
  const path = decoded.slice(0, lines?.index);
  // `tel:123` has the form of a file and a line.
  const isScheme = lines !== null && !/[\\/]/.test(path) && !looksLikeFile(path);
  if (path === '' || isScheme || !isLocal(path)) {
    return undefined;
  }
  return placeAt(path, (lines ?? LINES_IN_FRAGMENT.exec(fragment))?.groups);
}

/** Opening `\\server\share` would make Windows sign in to that server. */
function isLocal(path: string): boolean {
  const [first = ''] = path.split(/[\\/]/);
  return !/^[\\/]{2}|:/.test(path.replace(DRIVE, '')) && !(first.includes('.') && HOST.test(first));
}

function looksLikeFile(path: string): boolean {
  const segments = path.split(/[\\/]/);
  const name = segments.at(-1) ?? '';
  const extension = /\.([a-z]\w*)$/i.exec(name)?.[1]?.toLowerCase();
  if (FILE_WITHOUT_EXTENSION.test(name)) {
    return true;
  }
  return extension !== undefined && (segments.length > 1 || EXTENSIONS.has(extension));
}

function placeAt(path: string, numbers: Partial<Record<string, string>> = {}): FilePlace {
  const [line, endLine, column] = [numbers.line, numbers.endLine, numbers.column].map((digits) =>
    digits ? Number(digits) : undefined,
  );
  return { path, line, endLine, column };
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
