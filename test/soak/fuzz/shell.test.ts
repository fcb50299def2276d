import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BYPASS, shellSite } from '../../policy/shell/support';
import { SEED } from '../support/size';
import { damage, runs } from './damage';

const SIGNS = [...'\'"`\\$(){};|&#!= \n\t\r', '$(', '${', '\\\n', '&&', ';;', '<<E', '\nE\n'];
const USER = { ...BYPASS, deny: ['Bash(mark *)'] };

/** With no PATH, bash can run only its builtins and this function. No form loops or redirects. */
const HARNESS = 'PATH=; mark() { echo ran >&3; }; eval "$1"';
const FORMS: ((inner: string) => string)[] = [
  (inner) => `echo a; ${inner}`,
  (inner) => `true && ${inner} | echo b`,
  (inner) => `( ${inner} )`,
  (inner) => `{ ${inner}; }`,
  (inner) => `echo "a $( ${inner} ) b"`,
  (inner) => `echo '${inner}'`,
  (inner) => `echo a # ${inner}`,
  (inner) => `a=$( ${inner} ) echo b`,
  (inner) => `echo \${a:-$( ${inner} )}`,
  (inner) => `if true; then ${inner}; fi`,
  (inner) => `for a in 1 2; do ${inner}; done`,
  (inner) => `case a in a) ${inner};; esac`,
  (inner) => `[[ -n $( ${inner} ) ]]`,
  (inner) => `echo <<E\n$( ${inner} )\nE\ntrue`,
  (inner) => `echo <<'E'\n${inner}\nE\ntrue`,
];

/** A line of the grammar around the denied command, a few keystrokes away from a sound one. */
const line = fc
  .tuple(fc.array(fc.constantFrom(...FORMS), { minLength: 1, maxLength: 3 }), damage(SIGNS))
  .map(([forms, spoil]) => {
    const sound = forms.reduce((inner, form) => form(inner), 'mark x');
    return spoil(Buffer.from(sound)).toString();
  })
  // A flipped bit must not make a redirect or a path, and no argument can hold a NUL.
  .filter((text) => !/[>/\0]/.test(text));

function runsMark(command: string, { folder, env }: ReturnType<typeof shellSite>): boolean {
  const { output } = spawnSync('bash', ['-c', HARNESS, 'bash', command], {
    cwd: folder,
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  return output[3].length > 0;
}

describe(`a damaged command line (seed ${SEED})`, () => {
  test('is not allowed if bash would run a denied command in it', async () => {
    const site = shellSite();
    expect(runsMark('echo "a $( mark x ) b"', site)).toBe(true);
    let allowed = 0;

    await fc.assert(
      fc.asyncProperty(line, async (command) => {
        if ((await site.judge(command, USER)).verdict === 'allow') {
          allowed++;
          expect(runsMark(command, site)).toBe(false);
        }
      }),
      runs(400, 50_000),
    );
    expect(allowed).toBeGreaterThan(20);
  });

  test('that is not understood is allowed by no rule or preset', async () => {
    const site = shellSite();
    const everything = { ...BYPASS, allow: ['*', 'Bash', 'Bash(*)', 'Read', 'Edit'] };
    let unclear = 0;

    await fc.assert(
      fc.asyncProperty(line, async (command) => {
        const { findings } = await site.judge(command);
        if (findings.some(({ rule }) => rule.startsWith('not understood'))) {
          unclear++;
          const { verdict, proposals } = await site.judge(command, everything);
          expect(verdict).not.toBe('allow');
          expect(proposals).toEqual([]);
        }
      }),
      runs(200, 20_000),
    );
    expect(unclear).toBeGreaterThan(20);
  });
});
