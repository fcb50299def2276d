import { describe, expect, it } from 'vitest';
import { writeProgram } from '../process/processes';
import { ROOT, tempFolder } from '../support/sandbox';
import { runTypeScript } from './checkout';

const REPORT = `console.log(Object.keys(os.networkInterfaces()).join(), process.argv[1]);
  process.exitCode = 5`;
const COMMAND = ['scripts/isolated.ts', process.execPath, '-e', REPORT, 'two $words'];

describe.runIf(process.platform === 'linux')('on Linux', () => {
  it('runs a command with loopback only, and passes on its arguments and exit code', () => {
    expect(runTypeScript(ROOT, COMMAND, process.env)).toMatchObject({
      status: 5,
      stdout: 'lo two $words\n',
    });
  });

  it('does not run the command where the system refuses a namespace', () => {
    const bin = tempFolder();
    writeProgram(`${bin}/unshare`, 'exit 1');

    expect(runTypeScript(ROOT, COMMAND, { PATH: `${bin}:${process.env.PATH}` })).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('refuses to make a network namespace'),
    });
  });
});
