import { expect, it } from 'vitest';
import { BYPASS, lines, shellSite } from './support';

it('holds the deny rules against the command that a package runner starts', async () => {
  const user = { ...BYPASS, deny: ['Bash(prisma migrate reset*)', 'Bash(pip install*)'] };
  const denied = lines`
    npx rimraf .git
    npx -y rimraf@5 ~
    npx -p rimraf -- rimraf .
    npx -c 'ls && sudo ls'
    npm exec -- rimraf .git
    npm exec prisma -- migrate reset
    pnpm exec rimraf .
    pnpm -C src exec rimraf ..
    pnpm exec -c 'ls; sudo ls'
    pnpm --filter api prisma migrate reset
    pnpm dlx prisma@latest migrate reset
    yarn dlx rimraf .git
    yarn prisma migrate reset
    bunx prisma migrate reset
    uv run sudo ls
    uv run --with a python -m pip install b
    uv tool run pip install a
    poetry run rm -rf .git
    python3 -m pip install a
    python3.12 -u -mpip install a
    env CI=1 npx prisma migrate reset
  `;
  const others = lines`
    npx rimraf build
    npx prisma migrate dev
    pnpm install sudo
    yarn add sudo
    npm view sudo
    python3 -m pip list
    python3 tool.py -m pip install
    npx --version
  `;

  expect(await shellSite().otherThan('deny', denied, user)).toEqual([]);
  expect(await shellSite().otherThan('allow', others, user)).toEqual([]);
});

it.each(['ask', 'strict'])('needs one allow for the whole under %s', async (preset) => {
  const user = { preset, allow: ['Bash(npx vitest*)', 'Bash(uv run *)'], ask: ['Bash(make *)'] };
  const allowed = ['npx vitest run $(ls)', 'uv run python -m pytest', 'uv run cat ../notes.txt'];
  const site = shellSite();

  expect(await site.otherThan('allow', allowed, user)).toEqual([]);
  expect(await site.otherThan('ask', ['uv run make', 'uv run tee .mcp.json'], user)).toEqual([]);
  expect((await site.judge('npx vitest; node a.js', user)).verdict).not.toBe('allow');
});

it('does not let an allow for the command inside cover the runner', async () => {
  const user = { preset: 'edits', allow: ['Bash(vitest*)'] };
  const runners = ['npx vitest', 'npx ls', 'npx touch a'];

  expect(await shellSite().otherThan('ask', runners, user)).toEqual([]);
});
