import { expect, it } from 'vitest';
import { lines, shellSite, STRICT } from './support';

it('allows what agents read with, even under the strict preset', async () => {
  const reads = lines`
    ls
    ls -la src/ && pwd
    /bin/ls -R
    cat README.md src/*.ts src/**/*.ts
    head -50 README.md; tail -n +2 README.md
    wc -l src/{app,lib/util}.ts
    nl -ba src/app.ts | sed -n '1,80p'
    sed -n -e '1,20p;40,$p' -e '/^export/,/^}/p' src/app.ts
    sed -n '/a/{p;q}' src/app.ts
    ls | sed 's/[a-z]*\.ts$//g; s|^./||'
    rg -n foo src | head -50
    rg -n "a|b$" -S --glob '!build' .
    rg --files -g '*.ts' | sort | uniq -c
    rg --files --hidden
    rg -t ts foo
    grep -rn foo src --include='*.ts'
    grep -c foo README.md || true
    find . -maxdepth 2 -type f \( -name '*.ts' -o -name '*.md' \) -not -path './build/*' -print
    cd src && ls ..
    cd src⏎cat ../README.md
    git status --short --branch
    git diff
    git --no-pager diff --stat HEAD~1 -- src
    git diff --cached -U5 src/app.ts
    git log --oneline -n 5 --format='%h %s' main..HEAD
    git log -p -3
    git show HEAD:src/app.ts
    git show stash@{0} --stat
    git branch -a; git branch --list 'a*'; git remote -v; git stash list
    git -C src blame -L 1,2 app.ts
    git rev-parse --show-toplevel; git ls-files; git grep -n foo
    jq -r --arg a b '.scripts | keys[]' package.json
    test -f README.md && [ -d src ] && [[ -e src && 1 -lt 2 ]]
    echo "$(git rev-parse HEAD)" $? "$PWD"; printf '%s\n' a
    for file in src/*.ts; do echo "== $file"; cat "$file"; done
    stat README.md; file README.md; tree -L 2; du -sh src; date +%F; which node
    cut -d: -f1 README.md | tr a-z A-Z; basename a/b; dirname a/b; realpath src
    diff -u README.md src/app.ts; diff -r src build
    set -euo pipefail; LC_ALL=C sort README.md; GIT_PAGER=cat git log
    bash -lc 'rg --files | head'
    ls | tail; echo §{PIPESTATUS[0]} "§{PIPESTATUS[@]}"
    cd src && cd "$(git rev-parse --show-toplevel)" && cat README.md
    git config --get user.name; git config user.email; git config get core.autocrlf
    git reflog; git reflog -5; git reflog show main
    test -f .env && ls -la .env* && stat .env
    # only a comment
  `;

  expect(await shellSite().otherThan('allow', reads, STRICT)).toEqual([]);
});

it('asks when one of them could write, run something or read outside', async () => {
  const others = lines`
    ./ls
    build/cat README.md
    PATH=. ls
    LD_PRELOAD=a.so ls
    GIT_EXTERNAL_DIFF=a git diff
    PAGER=a git log
    for PATH in .; do ls; done
    path=. ; ls
    sort -o a README.md
    sort --compress-program=a README.md
    uniq README.md a
    tree -o a
    file -C
    date -s tomorrow
    date 01010000
    sed -i s/a/b/ README.md
    sed -n 'w a' README.md
    sed -n '1e id' README.md
    sed 's/a/b/e' README.md
    sed 's/a/b/w a' README.md
    sed -f README.md README.md
    find src -delete
    find src -fprint a
    find src -name '*.ts' -exec wc -l {} +
    rg --pre a foo
    rg --hostname-bin=a foo
    rg -z foo
    rg $FLAG foo src
    jq -n env
    echo $TOKEN
    printenv
    env
    printf -v a b
    printf %d 'a[$(id)]'
    sed -- "s/a/$(cat README.md)/" README.md
    test -v 'a[$(id)]'
    [[ 'a[$(id)]' -eq 1 ]]
    git -c core.pager=a log
    git diff --output=a
    git diff --ext-diff
    git grep -O a
    git branch new
    git branch -D main
    git tag v1
    git stash
    git reflog expire --all
    git config user.name a
    git config --unset user.name
    git config --list
    git config --get remote.origin.url
    git config --get http.extraheader
    echo §{PIPESTATUS[a]}
    ls ~/.npmrc
    git remote add a b
    ls | xargs wc -l
    cat ../notes.txt
    ls ..
    cd ..
    cd
    git -C .. status
    git diff README.md ../notes.txt
    wc --files0-from=README.md
  `;

  expect(await shellSite().otherThan('ask', others)).toEqual([]);
});

it('sees the option that a glob makes of a file name', async () => {
  expect((await shellSite({ '--pre=a': '' }).judge('rg foo -*')).verdict).toBe('ask');
});

it('is named as the reason', async () => {
  expect((await shellSite().judge('cat README.md')).rule).toBe('a read-only command');
});
