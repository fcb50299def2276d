import { execFileSync, spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expand } from '../../../src/policy/shell/expand';
import { readLine } from '../../../src/policy/shell/grammar/read-line';
import { BYPASS, shellSite } from './support';

const RUNS = { seed: 20_260_101, numRuns: 1000 };

it('finds the same arguments as bash does, whenever it claims to know them', async () => {
  const { surroundings, folder, env } = shellSite();
  const parse = await surroundings.shellParser();
  // Nothing here can run a command or redirect one, and `printf` only prints.
  const token = fc.constantFrom(
    ...'\'"\\ {},*?[]!#=a',
    'src/',
    '.e',
    '.ts',
    '"$HOME"',
    `$'\\t'`,
    '\\\n',
  );
  let compared = 0;

  await fc.assert(
    fc.asyncProperty(fc.string({ unit: token, maxLength: 8 }), async (text) => {
      const command = `printf '%s\\0' first ${text}`;
      const faults: string[] = [];
      const read = readLine(command, parse, (fault) => faults.push(fault));
      const [step, ...others] = read.kind === 'sequence' ? read.steps : [];
      if (faults.length > 0 || others.length > 0 || step?.kind !== 'command') {
        return;
      }
      const scope = { cwd: folder, variables: new Map() };
      const words = (
        await Promise.all(step.words.map((raw) => expand(raw, scope, surroundings)))
      ).flat();
      if (words.some(({ isUnknown }) => isUnknown)) {
        return;
      }
      compared++;
      const printed = execFileSync('bash', ['-c', command], {
        cwd: folder,
        env,
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'pipe'],
      });

      expect(words.slice(2).map((word) => word.text)).toEqual(printed.split('\0').slice(0, -1));
    }),
    RUNS,
  );
  expect(compared).toBeGreaterThan(300);
});

it('never allows a line in which bash runs a denied command', async () => {
  const site = shellSite();
  const user = { ...BYPASS, deny: ['Bash(mark *)'] };
  const noise = fc.string({
    unit: fc.constantFrom(
      ...'\'"`\\$(){};|&# \n\ta',
      ...['echo ', '$(', '${a:-', '\\\n', '<<E\n', "<<'E'\n", '<<-E\n', '\nE\n', '&&', "$'", '<('],
    ),
    maxLength: 4,
  });
  let allowed = 0;

  await fc.assert(
    fc.asyncProperty(noise, noise, async (before, after) => {
      const command = `echo ${before}mark ${after}`;
      if ((await site.judge(command, user)).verdict !== 'allow') {
        return;
      }
      allowed++;
      // Without a PATH, the only thing that it can run besides `echo` is this function.
      const script = 'PATH=; mark() { echo ran >&3; }; eval "$1"';
      const { output } = spawnSync('bash', ['-c', script, 'bash', command], {
        cwd: site.folder,
        env: site.env,
        stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      });

      expect(String(output[3])).toBe('');
    }),
    { ...RUNS, numRuns: 3000 },
  );
  expect(allowed).toBeGreaterThan(200);
});
