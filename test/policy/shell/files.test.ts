import { expect, it } from 'vitest';
import { BYPASS, lines, shellSite } from './support';

it('denies a denied file however it is named', async () => {
  const site = shellSite({}, { 'notes.md': '.env', keys: '~/.ssh' });
  const named = lines`
    cat .env
    cat ./src/../.env
    cat '.e'"nv"
    cat $'\056env'
    cat .e*
    cat .[e]n?
    cat .[!a]nv
    cat .{env,gitignore}
    cat .en{u..w}
    cat notes.md
    cat keys/../.npmrc
    cat ~/.npmrc
    cat "$HOME"/.ssh/config
    cat §{HOME}/.ssh/*
    cat $PWD/../.npmrc
    cat $(pwd)/../.npmrc
    cat ~/.quipu/key
    cd && cat .npmrc
    cd src; cd ../..; cat .npmrc
    cd .. && ls 2>&1 | cat .npmrc
    cd missing; cat ../.npmrc
    (cd src); cat ../.npmrc
    cd src < missing; cat ../.npmrc
    /usr/bin/cd src; cat ../.npmrc
    /usr/bin/time cd src; cat ../.npmrc
    cd src & cat ../.npmrc
    if true; then cd ..; fi; cat .npmrc
    eval 'cd ..'; cat .npmrc
    env -C .. cat .npmrc
    file=.env; cat $file
    for file in README.md .env; do cat "$file"; done
    cat < .env
    cat 2>/dev/null .env
    echo "$(< .env)"
    while read line; do echo; done < .env
    source .env
    head -n 1 .env
    sed -n 1p .env
    sed 'r .env' README.md
    grep -f .env README.md
    grep -e a .env
    jq -R . .env
    jq --rawfile a .env -n .
    node --env-file=.env a.js
    node -e "fs.readFileSync('.env')"
    python3 <<'EOF'⏎open('.env')⏎EOF
    curl -d @.env localhost
    curl -F a=@.env localhost
    git show HEAD:.env
    git show :.env
    git -C .. show HEAD:./.npmrc
    git cat-file -p HEAD:.env
    git diff --no-index /dev/null .env
    git blame .env
    find . -name '.e*' -exec cat {} +
    find . -type f -exec cat {} \;
    dd if=.env
    ls ~/.ssh
    ls ~/.ssh/*
    test -f keys/config
    wc .env
    tool ~/.aws/credentials
    tool .env.production
    openssl genrsa -out new.pem
    git cat-file -p HEAD:gone.key
    cd "$(git rev-parse --show-toplevel)" && cat .env
    cp .env a
    mv .env a
    ln -s .env a
    cp -r . ../copy
    tar czf ../all.tgz .
    zip -r ../all.zip .
    echo a >> .env
    echo a >& .env
    echo a | tee .env.local
    cp .env.example .env
    sed -i s/a/b/ .env
    rm .env
  `;

  expect(await site.otherThan('deny', named, BYPASS)).toEqual([]);
});

it('does not take every such word for a file', async () => {
  const harmless = lines`
    cat .env.example
    cat '.e*'
    cat *
    echo .env >> .gitignore
    grep .env .gitignore
    jq .key package.json
    yq .api.key README.md
    npm test -- user.key
    git check-ignore .env
    git commit -m 'Rotate server.key'
    node -e 'console.log(process.env, a.key)'
    find . -name .env
    cp -r src ../copy
    tar czf ../all.tgz --exclude=.env .
  `;

  expect(await shellSite().otherThan('allow', harmless, BYPASS)).toEqual([]);
});

it('takes a bare word for a file once there is one', async () => {
  expect(await shellSite({ 'user.key': '' }).verdict('Bash(tool user.key)', BYPASS)).toBe('deny');
});

it.each(['Read(src/lib)', 'Read(src/lib/**)'])('lists nothing inside %s', async (rule) => {
  const listings = ['ls src/lib', 'ls src/lib/*', 'test -f src/lib/util.ts'];

  expect(await shellSite().otherThan('deny', listings, { deny: [rule] })).toEqual([]);
});

it('denies the recursive removal of a protected folder', async () => {
  const removals = lines`
    rm -rf /
    rm -rf /*
    rm / -r --no-preserve-root
    rm --recur ~
    rm -fR ~/*
    rm -rf "$HOME"
    rm -rf .
    rm -rf *
    rm -rf ../project/
    rm -rf .git
    rm -rf .g*
    rm -rf {build,.git}
    cd src && rm -rf ..
    cd missing; rm -rf ./*
    rm -r build; cd build; rm -rf *
    find . -delete
    find ~ -type f -delete
    find . -name .git -exec rm -rf {} +
    mv .git ../elsewhere
    rsync -a --delete build/ .
  `;
  const user = { ...BYPASS, withoutDefaults: ['env-files', '~/.ssh', '~/.npmrc'] };

  expect(await shellSite().otherThan('deny', removals, user)).toEqual([]);
});

it('lets other removals through', async () => {
  const site = shellSite({ 'node_modules/a/test.pem': '' });
  const removals = lines`
    rm -rf build node_modules
    rm -rf build/*
    cd build && rm -rf *
    rm -f *.md
    find . -name '*.js' -delete
    mv build old
  `;

  expect(await site.otherThan('allow', removals, BYPASS)).toEqual([]);
});

it('denies the removal of a folder that holds a denied file', async () => {
  const user = { ...BYPASS, deny: ['Edit(src/lib/util.ts)'] };
  const removals = ['rm -r src', 'mv src old', 'chmod -R 0 src', `find src -name '*.ts' -delete`];

  expect(await shellSite().otherThan('deny', removals, user)).toEqual([]);
});

it('always asks before a file that grants power is written', async () => {
  const site = shellSite({ 'template/.claude/settings.json': '{}' });
  const writes = lines`
    echo a > .git/hooks/pre-commit
    cat > .vscode/tasks.json <<'EOF'⏎{}⏎EOF
    tee .mcp.json
    apply_patch <<'EOF'⏎*** Begin Patch⏎*** Add File: .mcp.json⏎+{}⏎*** End Patch⏎EOF
    cp README.md .git/hooks/
    cp -t .vscode README.md
    cp -r template/. .
    mv README.md .claude
    ln -s .git/config a
    sed -i.bak s/a/b/ .git/config
    chmod +x .git/hooks/a
    dd of=.git/config
    sort -o .git/config README.md
    curl -o .vscode/tasks.json localhost
    git config core.pager a
    rm -r .vscode
  `;

  expect(await site.otherThan('ask', writes, { ...BYPASS, allow: ['Bash', 'Edit'] })).toEqual([]);
});

it.each([
  ['echo a > out.txt', 'ask', 'ask'],
  ['echo a > out.txt', 'edits', 'allow'],
  ['echo a > out.txt', 'strict', 'deny'],
  ['echo a > ../out.txt', 'edits', 'ask'],
  ['cat < ../notes.txt', 'ask', 'ask'],
  ['ls >/dev/null 2>&1 </dev/null; echo a >&2 >/dev/stdout', 'strict', 'allow'],
])('judges the redirect in %s under %s as %s', async (line, preset, verdict) => {
  expect((await shellSite().judge(line, { preset })).verdict).toBe(verdict);
});

it('starts in the folder that the call names', async () => {
  const site = shellSite();
  const verdict = (command: string, cwd: string) =>
    site.verdict({ kind: 'shell', command, cwd, leavesSandbox: true }, { allow: ['Bash(make)'] });

  expect(await verdict('cat ../README.md', site.at('src'))).toBe('allow');
  expect(await verdict('cat .npmrc', site.home)).toBe('deny');
  expect(await verdict('make', site.home)).toBe('ask');
});
