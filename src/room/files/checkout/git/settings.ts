/** What matters here of git's configuration. */
export interface Settings {
  excludesFile: string | undefined;
  ignoresCase: boolean;
  /** False where the executable bit on disk means nothing. */
  hasModes: boolean;
  /** False where git writes a link as a plain file. */
  hasLinks: boolean;
  /** Which files get CRLF on disk without asking for it: any, or those with the `text` attribute. */
  crlf: 'any' | 'text' | 'none';
  filters: string[];
  hash: string;
}

/** Each entry is a key, and then a line break and the value unless it is a bare `true`. */
export function parseSettings(entries: string[] = []): Settings {
  const values = new Map(
    entries.map((entry) => {
      const [key = '', ...lines] = entry.split('\n');
      return [key, lines.length > 0 ? lines.join('\n') : 'true'];
    }),
  );
  const isOn = (key: string, otherwise: boolean): boolean =>
    /^(true|yes|on|1)$/i.test(values.get(key) ?? String(otherwise));
  const eol = values.get('core.eol') ?? 'native';
  const isTextCrlf = eol === 'crlf' || (eol === 'native' && process.platform === 'win32');
  const crlfByAttribute = isTextCrlf ? 'text' : 'none';
  const filters = [...values.keys()].flatMap((key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? []);
  return {
    excludesFile: values.get('core.excludesfile'),
    ignoresCase: isOn('core.ignorecase', false),
    hasModes: isOn('core.filemode', true),
    hasLinks: isOn('core.symlinks', true),
    crlf: isOn('core.autocrlf', false) ? 'any' : crlfByAttribute,
    filters: [...new Set(filters)],
    hash: values.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1',
  };
}
