import { describe, expect, it } from 'vitest';
import { classify } from '../../../src/policy/classify';
import { Files } from '../../../src/policy/files';
import { buildPolicy } from '../../../src/policy/policy';
import { loadShellParser } from '../../../src/room/permissions/shell-parser';
import { tempFolder } from '../../support/sandbox';
import { BYPASS, lines, shellSite, STRICT } from './support';

/** Lines that are understood, with `X` where a command goes. */
const PLACES = lines`
  X
  ls && X
  ls || X
  cd src || X
  ls; X
  ls⏎X
  X & ls
  ls | X
  ls |& X
  ! X
  (ls; X)
  { X; } 2>&1
  ls 2>/dev/null && X 2>&1 | head
  echo $(X)
  echo "a $(X) b"
  echo "$(echo "$(X)")"
  echo ´X´
  echo ´echo \´X\´´
  diff <(X) README.md
  ls > >(X)
  a=$(X)
  cat <<< "$(X)"
  cat <<EOF⏎a $(X)⏎EOF
  cat <<EOF⏎a ´X´⏎EOF
  cat <<'EOF' && X⏎text⏎EOF
  cat <<'EOF' | X⏎text⏎EOF
  cat <<'EOF'⏎text⏎EOF⏎X
  if X; then ls; fi
  if true; then ls; elif false; then ls; else X; fi
  while X; do ls; done
  until true; do X; done
  for a in 1 2; do X; done
  for a in $(X); do ls; done
  case a in a) X;; *) ls;; esac
  ls # comment⏎X
  ls \⏎  -l && X
  env X
  env CI=1 X
  NO_COLOR=1 X
  command X
  exec X
  nohup X
  time X
  timeout -s KILL 5 X
  nice -n 5 X
  stdbuf -oL X
  busybox X
  eval 'X'
  bash -c 'X'
  /bin/bash -lc 'ls && X'
  zsh -lc "X"
  bash -euo pipefail -c 'X'
  sh -c "env bash -c 'X'"
  bash <<'EOF'⏎X⏎EOF
  cat - <<'EOF' | X⏎text⏎EOF
`;

const filled = (places: string[], command: string) =>
  places.map((place) => place.replace(/\bX\b/, command));

describe('wherever a command stands', () => {
  it('needs its own allow', async () => {
    expect(await shellSite().otherThan('ask', filled(PLACES, 'make all'))).toEqual([]);
  });

  it('needs no other', async () => {
    const user = { allow: ['Bash(make all)'] };

    expect(await shellSite().otherThan('allow', filled(PLACES, 'make all'), user)).toEqual([]);
  });

  it('denies the line if it is denied', async () => {
    const others = lines`
      ls | xargs X
      ls | xargs -n 1 -I{} X {}
      find src -name '*.ts' -exec X {} \;
      find src -execdir X {} +
      watch -n 1 'X'
      env -i PATH=/bin X
      env -S 'X'
      env - X
      flock lock -c 'X'
      trap 'X' EXIT
      ./bash -c 'X'
      f() { X; }
      echo §{a:-´X´}
      echo $(( $(X) ))
      cat <<-EOF⏎	$(X)⏎	EOF
      cat <<EOF⏎  EOF⏎'⏎EOF⏎X⏎'
      ls⏎\X
      ls a\⏎#; X
      echo 'X' | sh
      X; echo "
      if X; then
      for ((i = 0; i < 2; i++)); do X; done
    `;
    const all = filled([...PLACES, ...others], 'sudo id');

    expect(await shellSite().otherThan('deny', all, BYPASS)).toEqual([]);
  });
});

it('takes quoted text for text', async () => {
  const texts = lines`
    echo 'sudo id; $(sudo id)'
    echo "a && sudo id" \$HOME
    cat <<'EOF'⏎$(sudo id)⏎sudo id⏎EOF
    ls # ; sudo id
    rg 'a|sudo id' src
    which sudo
    command -v sudo
  `;

  expect(await shellSite().otherThan('allow', texts, STRICT)).toEqual([]);
});

describe('what is not understood', () => {
  const UNCLEAR = [
    ...lines`
      ls "
      ls &&
      $PROGRAM a
      $(echo ls) a
      a=ls; $a
      bash -c "$SCRIPT"
      eval "$(echo ls)"
      echo ls | bash
      bash <(echo ls)
      cat $FILE
      cat "$(echo README.md)"
      ls | xargs cat
      rm -rf "$BUILD"
      echo a > $FILE
      cd $PLACE && cat config
      ls() { true; }; ls
      echo $((a))
      echo §{a@P}
      echo "$\⏎(id)"
      l\⏎s
      [ a > b ]
    `,
    'ls\rid',
    `cat ${'a/'.repeat(10_000)}`,
    `cat ${'{a,b}'.repeat(30)}`,
    `cat ${'[a]'.repeat(1000)}`,
  ];

  it.each([BYPASS, { allow: ['Bash'] }, { allow: ['Bash(*)'] }])('asks with %j', async (user) => {
    expect(await shellSite().otherThan('ask', UNCLEAR, user)).toEqual([]);
  });

  it('is denied by the strict preset', async () => {
    expect(await shellSite().otherThan('deny', UNCLEAR, STRICT)).toEqual([]);
  });

  it('proposes no rule', async () => {
    expect((await shellSite().judge('$PROGRAM a')).proposals).toEqual([]);
  });

  it('still denies what it plainly holds', async () => {
    const plain = [
      ...lines`
        a=sudo; $a id
        {sudo,id}
        su\⏎do id
        cat $DIR/.env
        cat .env "
      `,
    ];

    expect(await shellSite().otherThan('deny', plain, BYPASS)).toEqual([]);
  });

  it('is denied where a limit could hide a denied command', async () => {
    const many = Array.from({ length: 2500 }, (_, n) => `echo ${n} ${'a '.repeat(20)}`);
    const nested = `${'{ '.repeat(100)}true; ${'}; '.repeat(100)}`;
    const hiding = [
      `${many.join('; ')}; sudo id`,
      `cd ~; for a in {1..30}; do for b in {1..30}; do ${nested} done; done; cat .ssh/config`,
    ];

    expect(await shellSite().otherThan('deny', hiding, BYPASS)).toEqual([]);
  });

  it.each([
    ['3,000 commands', `${'true;'.repeat(3000)} cd ~; cat .ssh/config`],
    ['200,000 characters without', `cat ${'a'.repeat(200_000)} .env`],
    ['200,000 characters outside', `cat > a <<END\n${'words\n'.repeat(40_000)}END\ncat .env`],
    ['5,000 arguments', `cat ${'a '.repeat(5000)} .env`],
    ['8 nested shells', `cd ~; ${'eval '.repeat(8)} cat .ssh/config`],
    ['400 levels', `cd ~ && cat .ssh/config${' && true'.repeat(400)}`],
    ['16 nested wrappers', `${'env '.repeat(17)} sudo id`],
  ])('is denied past the limit of %s, with advice', async (limit, line) => {
    expect(await shellSite().judge(line, BYPASS)).toMatchObject({
      verdict: 'deny',
      rule: expect.stringContaining(`the limit of ${limit}`),
      advice: expect.stringContaining('shorter'),
    });
  });

  it('does not include a long, quoted here-document, around which all is judged', async () => {
    const site = shellSite();
    const text = 'Never run sudo id; it costs $5.\n'.repeat(20_000);
    const writing = (file: string) => `cat > ${file} <<'END'\n${text}END\n`;

    expect(await site.judge(writing('a.md'), BYPASS)).toMatchObject({ verdict: 'allow' });
    expect(await site.judge(`${writing('a.md')}cd ~; cat .ssh/config`, BYPASS)).toMatchObject({
      verdict: 'deny',
      subject: expect.stringContaining('.ssh'),
    });
    expect(await site.judge(`bash <<'END'\n${text}END`, BYPASS)).toMatchObject({ verdict: 'deny' });
  });

  it('is not denied for code that only looks like an intricate pattern', async () => {
    const code = ['print(f"{a[0]}+{b}")', 'a[0]+a[1]+a[2]+a[3]+a[4]+a[5]+a[6]'];
    const commands = code.map((each) => `$PYTHON - <<'END'\n${each}\nEND`);

    expect(await shellSite().otherThan('ask', commands, BYPASS)).toEqual([]);
  });

  it('includes every line for another kind of shell', async () => {
    const site = shellSite();
    const verdict = (command: string) =>
      site.verdict({ kind: 'shell', command, shell: 'powershell' }, BYPASS);

    expect(await verdict('ls')).toBe('ask');
    expect(await verdict('Get-Content .\\.env')).toBe('deny');
  });
});

it('denies every line while the grammar cannot be loaded', async () => {
  const shellParser = () => loadShellParser(tempFolder());
  const policy = buildPolicy({ user: BYPASS, repository: [], remembered: [] });
  const surroundings = { ...shellSite().surroundings, shellParser };

  expect(
    await classify({ kind: 'shell', command: 'ls' }, new Files(policy, surroundings)),
  ).toMatchObject({
    verdict: 'deny',
    rule: expect.stringContaining('grammar could not be loaded'),
  });
});
