const LONGEST_NAME_BYTES = 255;
const LONGEST_PATH_BYTES = 1024;

const WINDOWS_DEVICE = /(^|\/)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|\/|$)/i;

/** Each with what it says of a path. They hold on every system, so that all refuse the same. */
const FAULTS: [RegExp, string][] = [
  [/^([/\\]|[a-z]:)/i, 'is absolute'],
  [/(^|\/)\.\.(\/|$)/, 'leads out of the room’s folder'],
  [/\\/, 'has a backslash'],
  // macOS passes over some of these, so that they could spell `.git`.
  [/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u, 'has a character that cannot be seen'],
  [/(^|\/)\.?(\/|$)/, 'has an empty part'],
  [/(^|\/)\.git(\/|$)/i, 'leads into .git'],
  [/[<>:"|?*]|[. ](\/|$)/, 'is not valid on Windows'],
  [WINDOWS_DEVICE, 'names a Windows device'],
  [/(^|\/)[^/.]{1,6}~\d+(\.[^/.]{1,3})?(\/|$)/, 'may be Windows’ short name for another'],
];

const OUTSIDE = [
  /^(\/|[a-z]:)/,
  /(^|\/)\.\.[. ]*(\/|$)/,
  // Windows drops trailing dots and spaces, reads `:` as a stream, and has a short name for it.
  /(^|\/)(\.git|git~\d+)[. ]*(:|\/|$)/,
  WINDOWS_DEVICE,
];

/** Why a path from another home's record must not be written, whatever the disk holds. */
export function whyUnsafe(path: string): string | undefined {
  const isLong =
    Buffer.byteLength(path) > LONGEST_PATH_BYTES ||
    path.split('/').some((name) => Buffer.byteLength(name) > LONGEST_NAME_BYTES);
  const fault = isLong ? 'is too long' : FAULTS.find(([pattern]) => pattern.test(path))?.[1];
  return fault && `Its path ${fault}.`;
}

/** On any system. A name that some system merely cannot hold is no sign of ill will. */
export function leadsOutside(path: string): boolean {
  const plain = folded(path)
    .replaceAll('\\', '/')
    .replace(/\p{Cf}/gu, '');
  return OUTSIDE.some((pattern) => pattern.test(plain));
}

/** What a disk that ignores case and composition takes a name for. */
export function folded(name: string): string {
  return name.normalize('NFC').toUpperCase().toLowerCase();
}
