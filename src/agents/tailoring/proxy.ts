const PROXY = /^(https?|all)_proxy$/i;
const NO_PROXY = /^no_proxy$/i;

/** The variables that keep a proxy in `env` from getting requests for `url`, and so its token. */
export function withoutProxyFor(url: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const names = Object.keys(env).filter((name) => env[name]);
  if (!names.some((name) => PROXY.test(name))) {
    return {};
  }
  // Programs differ in which spelling they read first, and fall back on the other.
  const given = names.filter((name) => NO_PROXY.test(name));
  const [fallback] = given.map((name) => env[name]);
  const { hostname } = new URL(url);
  return Object.fromEntries(
    ['no_proxy', 'NO_PROXY', ...given].map((name) => [
      name,
      withHost(given.includes(name) ? env[name] : fallback, hostname),
    ]),
  );
}

/** A `*` means "all hosts" only when it stands alone. */
function withHost(hosts: string | undefined, host: string): string {
  return hosts?.trim() === '*' ? hosts : [hosts, host].filter(Boolean).join(',');
}
