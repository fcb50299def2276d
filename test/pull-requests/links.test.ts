import { describe, expect, test } from 'vitest';
import { linksClaimedIn, linksIn, linksOpenedBy } from '../../src/room/pull-requests/links';

const LINK = 'https://github.com/acme/shop/pull/12';
const OLDER = 'https://github.com/acme/shop/pull/3';

describe('a link', () => {
  test.each([
    `${LINK}.`,
    `(${LINK})`,
    `_${LINK}_`,
    `${LINK}/files?diff=split#r1`,
    `\u001b[32m${LINK}\u001b[0m`,
    `{"url":"${LINK}"}`,
    `[${LINK}](${LINK})`,
    'HTTPS://WWW.GitHub.com:443/Acme/Shop/pull/12',
  ])('has one spelling: %j', (text) => {
    expect(linksIn(text)).toEqual([LINK]);
  });

  test('may be on any host', () => {
    const link = 'https://git.example.com:8443/a-b/c.d_e/pull/1';
    expect(linksIn(link)).toEqual([link]);
  });

  test.each([
    'http://github.com/acme/shop/pull/12',
    'https://github.com/acme/shop/pull/new/feature',
    'https://github.com/acme/shop/pull/12ab',
    'https://github.com/acme/shop/pull/0',
    'https://github.com/acme/shop/issues/12',
    'https://api.github.com/repos/acme/shop/pulls/12',
    'https://github.com@other.example/acme/shop/pull/12',
    'https://github.com/acme/../pull/12',
    'https://github.com:99999/acme/shop/pull/12',
    'https://1.2.3.4.5/acme/shop/pull/12',
  ])('is not %s', (text) => {
    expect(linksIn(text)).toEqual([]);
  });
});

describe('in the output of a call', () => {
  test.each([
    'gh pr create --fill',
    'git push -u origin HEAD && gh pr create --title "Fix"',
    'git push\nGH_HOST=github.com /usr/bin/gh -R acme/shop pr create',
    'url=$(gh pr create --fill); echo $url',
    `bash -lc 'gh pr create --fill'`,
    'hub pull-request -m Fix',
  ])('counts after %j', (command) => {
    expect(linksOpenedBy({ kind: 'shell', command }, `Creating...\n${LINK}\n`)).toEqual([LINK]);
  });

  test.each(['gh pr list', 'gh pr view 12', 'git log', 'grep -r "gh pr create" docs'])(
    'does not count after %j',
    (command) => {
      expect(linksOpenedBy({ kind: 'shell', command }, LINK)).toEqual([]);
    },
  );

  test('does not count when it was read', () => {
    const other = { kind: 'other', input: '{}' } as const;
    expect(linksOpenedBy({ kind: 'read', paths: ['/CHANGELOG.md'] }, LINK)).toEqual([]);
    expect(linksOpenedBy({ ...other, name: 'mcp__github__get_pull_request' }, LINK)).toEqual([]);
    expect(linksOpenedBy({ ...other, name: 'create_pull_request_review' }, LINK)).toEqual([]);
  });

  test('counts after a tool that opens one, unless the tool was given it', () => {
    const body = `Follows ${OLDER}`;
    const input = JSON.stringify({ body });
    const call = { kind: 'other', name: 'mcp__github__create_pull_request', input } as const;
    expect(linksOpenedBy(call, JSON.stringify({ body, html_url: LINK }))).toEqual([LINK]);
  });
});

describe('in a reply', () => {
  test.each([
    `Opened ${LINK}`,
    `I've opened a draft pull request for the fix: ${LINK}`,
    `Pushed the branch and created [PR #12](${LINK}).`,
    `Done! The PR is up:\n\n${LINK}`,
    `- **Pull request created:** <${LINK}>`,
    `PR #12 has been opened. ${LINK}`,
    `Opened ${LINK}, which replaces ${OLDER}.`,
    `Unlike ${OLDER}, this is small. I opened a PR: ${LINK}`,
  ])('counts in %j', (reply) => {
    expect(linksClaimedIn(reply)).toEqual([LINK]);
  });

  test.each([
    LINK,
    `The bug came in with ${LINK}.`,
    `Sam opened a PR for this: ${LINK}`,
    `The PR opened by Sam is ${LINK}`,
    `I created a summary of ${LINK}`,
    `I have not opened a PR, since ${LINK} covers it.`,
    `I opened a PR. The bug came in with ${LINK}.`,
  ])('does not count in %j', (reply) => {
    expect(linksClaimedIn(reply)).toEqual([]);
  });
});
