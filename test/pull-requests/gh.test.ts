import path from 'node:path';
import { expect, test } from 'vitest';
import { askGh, type Finding } from '../../src/room/pull-requests/gh';
import { parseStanding } from '../../src/room/pull-requests/standing';
import { installGh, linksAsked } from '../support/gh';
import { tempFolder } from '../support/sandbox';

const linkTo = (number: number, host = 'git.test') => `https://${host}/acme/shop/pull/${number}`;

async function ask(folder: string, urls: string[]) {
  const findings: Record<string, Finding> = {};
  const reason = await askGh(urls, {
    env: {
      PATH: [folder, path.dirname(process.execPath)].join(path.delimiter),
      CLICOLOR_FORCE: '1',
    },
    signal: new AbortController().signal,
    onFinding: (url, finding) => (findings[url] = finding),
  });
  return { findings, reason };
}

test('each link gets its own answer or failure', async () => {
  const folder = tempFolder();
  const mergedAt = '2025-03-01T10:00:00Z';
  const pullRequests = {
    [linkTo(1)]: { title: 'Fix', isDraft: true, mergeable: 'CONFLICTING' },
    [linkTo(2)]: { title: 'Add', state: 'MERGED', mergeable: 'UNKNOWN', mergedAt },
    [linkTo(3)]: { state: 'SOMETHING_NEW' },
  };
  installGh(folder, { signedIn: ['git.test'], pullRequests });

  expect(await ask(folder, [...Object.keys(pullRequests), linkTo(4)])).toEqual({
    findings: {
      [linkTo(1)]: { standing: { title: 'Fix', state: 'draft', hasConflicts: true } },
      [linkTo(2)]: { standing: { title: 'Add', state: 'merged', mergedAt: Date.parse(mergedAt) } },
      [linkTo(3)]: { failure: 'The answer of gh was not understood.' },
      [linkTo(4)]: { failure: expect.stringContaining('Could not resolve to a PullRequest') },
    },
  });
});

test('gh hears only of hosts that it is signed in to', async () => {
  const folder = tempFolder();
  installGh(folder, { signedIn: ['git.test'], expired: ['old.test'], pullRequests: {} });
  const others = ['old.test', 'git.test.other.test', 'sub.git.test', 'git.test:8443'];

  const { reason } = await ask(folder, [linkTo(1), ...others.map((host) => linkTo(1, host))]);

  expect(linksAsked(folder)).toEqual([linkTo(1)]);
  expect(reason).toContain(`not signed in to ${others.join(', ')}.`);
});

test.each([
  [[], undefined],
  [[{ conclusion: 'SUCCESS' }, { conclusion: 'SKIPPED' }, { state: 'SUCCESS' }], 'passing'],
  [[{ conclusion: 'SUCCESS' }, { conclusion: '', status: 'IN_PROGRESS' }], 'pending'],
  [[{ state: 'PENDING' }], 'pending'],
  [[{ conclusion: '' }, { conclusion: 'TIMED_OUT' }], 'failing'],
  [[{ conclusion: 'SUCCESS' }, { state: 'ERROR' }], 'failing'],
])('the checks %j are %s', (statusCheckRollup, checks) => {
  const answer = { title: '', state: 'OPEN', isDraft: false, mergeable: '', mergedAt: null };
  expect(parseStanding(JSON.stringify({ ...answer, statusCheckRollup })).checks).toBe(checks);
});
