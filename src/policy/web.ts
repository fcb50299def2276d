import type { Finding } from './finding';
import type { Policy } from './policy';
import { judge } from './rulebook';

/** A deny or ask rule covers subdomains too. An allow covers them only as `domain:*.example.com`. */
export function judgeFetch(policy: Policy, url: string): Finding {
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

/** Undefined unless every client would agree on it: they differ over backslashes and user names. */
function hostOf(url: string): string | undefined {
  if (!/^https?:\/\/[^\s\\/@?#]+([/?#]|$)/i.test(url) || !URL.canParse(url)) {
    return undefined;
  }
  return new URL(url).hostname.replace(/\.$/, '');
}
