import picomatch from 'picomatch';
import { refuseIntricate } from '../intricacy';
import { withPlainSigns } from '../plain-signs';
import type { Search } from './search';

/** Ripgrep's `--glob`: the last match wins, `!` leaves out, and any other glob leaves out the rest. */
export function ripgrepFilter(globs: string[], { ignoresCase = false } = {}): Search['filter'] {
  const rules = globs.map((given) => {
    const glob = withPlainSigns(given);
    refuseIntricate(glob);
    const skips = glob.startsWith('!');
    const text = skips ? glob.slice(1) : glob;
    const body = text.replace(/^\/|\/$/g, '');
    const anchored = text.replace(/\/$/, '').includes('/') ? body : `**/${body}`;
    const options = {
      dot: true,
      nocase: ignoresCase,
      nonegate: true,
      noextglob: true,
      fastpaths: false,
    };
    return {
      skips,
      isForFolders: text.endsWith('/'),
      matches: picomatch(anchored || '**', options),
    };
  });
  const takesOnlySome = rules.some(({ skips }) => !skips);
  return (way, isFolder) => {
    const rule = rules.findLast((each) => (isFolder || !each.isForFolders) && each.matches(way));
    if (rule) {
      return rule.skips ? 'skip' : 'take';
    }
    return takesOnlySome && !isFolder ? 'skip' : undefined;
  };
}
