import { expect, it } from 'vitest';
import { BYPASS, lines, shellSite } from './support';

const PLAIN_EDITS = lines`
  mkdir -p src/new/deep
  touch src/new.ts
  cp README.md src
  cp src/app.ts src/copy.ts
  mv src/app.ts src/lib/
  rm -f src/app.ts src/lib/*.ts
  sed -i 's/a/b/g' src/app.ts
  cd src && mkdir new && mv app.ts new
`;

it.each([{ preset: 'edits' }, { allow: ['Edit(src/**)'] }])(
  'lets plain edits follow their files with %j',
  async (user) => {
    const site = shellSite(
      { 'src/opencode.json': '{}' },
      { '~/link': 'src/app.ts', 'src/up': '~' },
    );
    const others = lines`
      rm -r src/lib
      rm src/lib
      mv src/lib src/other
      cp -r src/lib src/other
      cp -s README.md src/a
      cp ../notes.txt src
      mv src/app.ts ..
      touch src/up/a
      rm ~/link
      touch src/$NAME
      mkdir src/.vscode
      mkdir src/new && cp src/opencode.json src/new
      mkdir -m 777 src/new
      sed -i.bak s/a/b/ src/app.ts
      sed -i 's/a/b/e' src/app.ts
      ./touch src/a
      PATH=. touch src/a
    `;

    expect(await site.otherThan('allow', PLAIN_EDITS, user)).toEqual([]);
    expect(await site.otherThan('ask', others, user)).toEqual([]);
  },
);

it('asks for plain edits that nothing allows, or that a rule asks for', async () => {
  const site = shellSite();
  const inSource = { allow: ['Edit(src/**)'] };

  expect(await site.otherThan('ask', PLAIN_EDITS)).toEqual([]);
  expect(await site.otherThan('ask', ['mv README.md src', 'touch a'], inSource)).toEqual([]);
  expect(await site.verdict('Bash(rm src/app.ts)', { ...inSource, ask: ['Bash(rm *)'] })).toBe(
    'ask',
  );
  expect((await site.judge('touch src/a', inSource)).rule).toContain('Edit(src/**)');
});

it('holds the Edit rules against programs that rewrite a file', async () => {
  const user = { ...BYPASS, deny: ['Edit(package.json)'] };
  const denied = lines`
    perl -pi -e 's/a/b/' package.json
    perl -0777 -i.bak -pe 's/a/b/' package.json
    jq . package.json | sponge package.json
    gzip package.json
    gzip -r .git
    prettier -w package.json
    npx prettier --write package.json
    npm run lint -- --fix package.json
    yq -i .a=1 package.json
    ruff format package.json
  `;
  const others = lines`
    perl -ne print package.json
    gzip -c package.json
    gzip -r build
    prettier --check package.json
    prettier --write --config package.json src
    prettier --write .
    ruff format --check package.json
  `;

  expect(await shellSite().otherThan('deny', denied, user)).toEqual([]);
  expect(await shellSite().otherThan('allow', others, user)).toEqual([]);
});

it('denies a git clean that would delete a denied file', async () => {
  const site = shellSite({ 'build/node_modules/a/test.pem': '' });
  const denied = ['git clean -fdx', 'git clean -fX', 'git -C src clean -fx ..'];
  const others = lines`
    git clean -fd
    git clean -ndx
    git clean -fdx build
    git clean -fdx -e .env
    cd src && git clean -fdx
  `;

  expect(await site.otherThan('deny', denied, BYPASS)).toEqual([]);
  expect(await site.otherThan('allow', others, BYPASS)).toEqual([]);
  expect(await site.verdict('Bash(git clean -fd $MORE)', BYPASS)).toBe('ask');
});
