import path from 'node:path';

const TEMP_NAMES = [
  // Vim's swap files and its test of a folder, Emacs's, and the backups of both.
  /^\..+\.sw[a-px]$|^4913$|^\.#|^#.*#$|~$/,
  // GNU sed, JetBrains, GNOME, LibreOffice and Microsoft Office.
  /^sed[A-Za-z0-9]{6}$|___jb_(tmp|old|bak)___$|^\.goutputstream-|^\.~lock\.|^~\$/,
  // Atomic saves, as by VS Code, Claude Code and Quipu itself, and downloads.
  /\.(vsctmp|tmp|quipu-tmp|crswap|crdownload|kate-swp|part)$|\.tmp\.\d+[.\w]*$/,
  /^(\.DS_Store|Thumbs\.db)$/,
];

export function isTempFile(file: string): boolean {
  const name = path.basename(file);
  return TEMP_NAMES.some((pattern) => pattern.test(name));
}
