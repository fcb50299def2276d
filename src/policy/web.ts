import type { Files } from './files';
import type { Finding } from './finding';
import type { Policy } from './policy';
import { judge } from './rulebook';

/** Some fetch tools also open `file:` addresses, which must not get round the `Read` rules. */
export function judgeFetch(url: string, files: Files): Finding[] {
  const file = fileOf(url);
  return [judgeAddress(files.policy, url), ...(file ? [files.judge('Read', file)] : [])];
}

/** A deny or ask rule covers subdomains too. An allow covers them only as `domain:*.example.com`. */
function judgeAddress(policy: Policy, url: string): Finding {
  const host = hostOf(url);
  return judge(
    policy,
    {
      tool: 'WebFetch',
      subject: `WebFetch(${url})`,
      proposal: host && `WebFetch(domain:${host})`,
      matches: (pattern, verdict) => {
        const domain = pattern.replace(/^domain:/, '');
        if (host === undefined || domain === '*') {
          return host !== undefined || verdict !== 'allow';
        }
        const name = hostOf(`https://${domain.replace(/^\*\./, '')}`) ?? domain;
        const isBelow = host.endsWith(`.${name}`);
        return domain.startsWith('*.')
          ? isBelow
          : host === name || (isBelow && verdict !== 'allow');
      },
    },
    'other',
  );
}

function fileOf(url: string): string | undefined {
  if (!URL.canParse(url) || new URL(url).protocol !== 'file:') {
    return undefined;
  }
  const decoded = new URL(url).pathname.replace(/(%[0-9a-f]{2})+/gi, (escapes) => {
    const bytes = escapes.split('%').slice(1);
    return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => parseInt(byte, 16)));
  });
  return decoded.replace(/^\/(?=[a-z]:)/i, '');
}

/** Undefined unless every client would agree on it: they differ over backslashes and user names. */
function hostOf(url: string): string | undefined {
  if (!/^https?:\/\/[^\s\\/@?#]+([/?#]|$)/i.test(url) || !URL.canParse(url)) {
    return undefined;
  }
  return new URL(url).hostname.replace(/\.$/, '');
}
