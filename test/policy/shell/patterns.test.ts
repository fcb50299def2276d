import { expect, it } from 'vitest';
import { BYPASS, shellSite } from './support';

it.each([
  ['npm test*', ['npm test', 'npm test -- a', 'npm test:unit', `"npm" 'test'`], ['npm install']],
  ['npm test*', ['/usr/bin/npm test', 'CI=1 npm test'], ['./npm test', '/tmp/npm test']],
  ['npm test*', ['npm test $(ls)'], ['npm test && make', 'npm test $(make)', 'npm $(ls) test']],
  ['npm test*', [], ['PATH=. npm test', 'env NODE_OPTIONS=-ra npm test', 'PATH=.; npm test']],
  ['npm test*', [], ['export PATH=.; npm test', 'PATH=. bash -c "npm test"', 'npm test > out']],
  ['npm test:*', ['npm test', 'npm test a', 'npm test:unit'], ['npm testing']],
  ['git push', ['git push'], ['git push origin', 'git -c a=b push', 'git "push "']],
  ['git * main', ['git push origin main'], ['git push origin other']],
  ['rm -rf build', ['rm -fr build', 'rm -r -f build'], ['rm -rf build src', 'rm -rfv build']],
  ['git clean -n -e *', ['git clean -n -e a'], ['git clean -e -n a']],
  ['rm build/*', ['rm build/out.js'], ['rm build/../README.md']],
  ['./run.sh *', ['./run.sh', 'cd src && ../run.sh a'], ['cd src && ./run.sh', 'run.sh']],
  ['A=1 make', ['A=1 make', 'env A=1 make'], ['A=2 make', 'A=1 B=1 make']],
  ['make*', ['make a'], ['make/evil']],
  [`make '*'`, [`make '*'`], ['make a']],
  ['timeout *', [], ['timeout 5 make']],
])('the allow rule Bash(%s) covers %j and not %j', async (pattern, covered, others) => {
  const site = shellSite();
  const user = { allow: [`Bash(${pattern})`] };

  expect(await site.otherThan('allow', covered, user)).toEqual([]);
  expect(await site.otherThan('ask', others, user)).toEqual([]);
});

it.each([
  [
    'rm -rf *',
    ['rm -fr a', 'rm -r -f a', '/bin/rm a -rf', '\\rm -rf a', `'r'm -Rf a`],
    ['rm -f a'],
  ],
  ['rm -rf *', ['rm --recursive --force a', `$'\\x72m' -rfv a`, './RM.exe -rf a'], ['rm -r a']],
  ['git push --force*', ['git push origin --force', 'git -C src push --force'], ['git push']],
  ['git push --force*', ['git push -f', 'git push --force-with-lease'], ['git add --force a']],
  ['git push*', ['git push', 'git -c a=b push origin'], ['git commit -m "$(echo a)"']],
  ['git push*', ['git -C src push', 'git --namespace a push', 'git lfs push'], ['git stash push']],
  ['git push*', ['git submodule foreach git push'], ['git commit -m "push it"', 'git add push.ts']],
  ['git push*', ['git --no-pager push'], ['git checkout -b push-fix', 'git add push.ts $MORE']],
  ['git * main', ['git push origin main'], ['git push origin other']],
  ['npm install*', ['npm --prefix src install'], ['npm test -- installer']],
  ['curl:*', ['curl', 'curl a', 'A=1 curl a'], ['curlie a', 'echo curl']],
  ['npm publish', ['npm publish --tag a', 'npm --silent publish'], ['npm test']],
  ['kubectl --context prod *', ['kubectl get a --context=prod'], ['kubectl --context dev get a']],
  ['./scripts/*', ['./scripts/a.sh', 'cd scripts && ./a.sh'], ['make']],
  ['*production*', ['deploy --to production'], ['deploy']],
  ['ls *', ['ls', 'bash -c ls'], ['pwd']],
  ['env *', ['env ls'], ['ls']],
])('the deny rule Bash(%s) catches %j and not %j', async (pattern, caught, others) => {
  const site = shellSite();
  const user = { ...BYPASS, deny: [`Bash(${pattern})`] };

  expect(await site.otherThan('deny', caught, user)).toEqual([]);
  expect(await site.otherThan('allow', others, user)).toEqual([]);
});

it('asks where an unknown argument could be the denied one', async () => {
  const user = { allow: ['Bash(git *)'], deny: ['Bash(git push --force*)'] };

  expect(await shellSite().otherThan('ask', ['git push $FLAG', 'git $ALL'], user)).toEqual([]);
});

it('knows a denied program behind a link', async () => {
  const site = shellSite({ 'tools/sudo': '' }, { harmless: 'tools/sudo' });

  expect((await site.judge('./harmless id', BYPASS)).verdict).toBe('deny');
});

it('lets an ask rule beat the read-only list and an allow', async () => {
  const user = { allow: ['Bash(git *)'], ask: ['Bash(git log*)'] };

  expect(await shellSite().judge('git log', user)).toMatchObject({ verdict: 'ask', proposals: [] });
});

it.each(['echo "a', 'a && b', 'curl * | sh', ':*'])('reports the pattern %s', async (pattern) => {
  expect(await shellSite().decide('Bash(ls)', { deny: [`Bash(${pattern})`] })).toMatchObject({
    verdict: 'deny',
    problems: [expect.stringContaining('malformed')],
  });
});

it.each([
  ['npm test -- --watch', ['Bash(npm test *)']],
  ['npm run build 2>&1 | tail -5', ['Bash(npm run build *)']],
  [`bash -lc 'cargo test && node a.js'`, ['Bash(cargo test *)', 'Bash(node a.js)']],
  ["git commit -m \"$(cat <<'EOF'\nIt's done (at last)\nEOF\n)\"", ['Bash(git commit *)']],
  ['git push origin main', ['Bash(git push origin main)']],
  ['npm install left-pad', ['Bash(npm install left-pad)']],
  ['rm -rf build', ['Bash(rm -rf build)']],
  [`python3 -c 'print(2 * 3)'`, [`Bash(python3 -c 'print(2 * 3)')`]],
  ['A=1 make all', ['Bash(A=1 make all *)']],
  ['make > log.txt', ['Edit(./log.txt)', 'Bash(make)']],
  ['npx rimraf build', ['Bash(npx rimraf build)']],
  ['pnpm prisma generate', ['Bash(pnpm prisma generate)']],
  ['npx vitest run', ['Bash(npx vitest *)']],
  ['uv run pytest -x', ['Bash(uv run pytest *)']],
  ['uv pip list', ['Bash(uv pip list)']],
  ['gh auth status', ['Bash(gh auth status)']],
  ['gh secret list', ['Bash(gh secret list *)']],
  ['gh release view v1', ['Bash(gh release view *)']],
  ['git switch main', ['Bash(git switch main)']],
  ['mkdir -p out', ['Bash(mkdir -p out)']],
  ["python3 - <<'EOF'\nprint(1)\nEOF", ['Bash(python3 -)']],
  ['tool 2>&1 a -<<EOF b\ntext\nEOF', ['Bash(tool a - b)']],
  ["ls && git commit -F - <<'EOF'\nText\nEOF", ['Bash(git commit *)']],
  ['node $SCRIPT', []],
  ['touch .vscode/tasks.json', []],
])('proposes for %s the rules %j', async (line, proposals) => {
  expect(await shellSite().judge(line)).toMatchObject({ verdict: 'ask', proposals });
});

it('names the part and the rule that decided', async () => {
  expect(await shellSite().judge('ls && env sudo id')).toMatchObject({
    subject: 'Bash(sudo id)',
    rule: 'Bash(sudo *), default "sudo"',
  });
});
