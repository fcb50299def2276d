import { spawn } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { membersOf, orphansOf } from '../../src/agents/process/members';
import { unix } from '../../src/agents/process/systems/unix';
import { FAMILY, readPids } from './processes';

// Linux's ps takes the same arguments as that of macOS, so this runs on both.
it('reads parent, group, start time and marker from ps', async () => {
  const child = spawn(process.execPath, [FAMILY, 'plain'], {
    env: { MARKER_FOR_PS: '1' },
    detached: true,
  });
  onTestFinished(() => void child.kill());
  const [pid] = await readPids(child.stdout, 1);

  const marked = (await unix.list('MARKER_FOR_PS')).filter((each) => each.marked);
  const self = await unix.find(process.pid);

  expect(marked).toMatchObject([{ pid, parent: process.pid, group: pid }]);
  expect(marked[0]?.started).toBeGreaterThanOrEqual(self?.started ?? NaN);
});

it("does not take the orphan of a pid's earlier holder for a child, as Windows invites", () => {
  const root = { pid: -1, started: 100, parent: 0, marked: false };
  const child = { pid: -2, started: 101, parent: root.pid, marked: false };
  const stranger = { pid: -3, started: 99, parent: root.pid, marked: false };

  expect(membersOf([root, child, stranger], [root])).toEqual([root, child]);
});

it("claims no orphans once the root's pid has a new holder", () => {
  const root = { pid: -1, started: 100 };
  const child = { pid: -2, started: 201, parent: root.pid, marked: false };
  const newHolder = { pid: root.pid, started: 200, parent: 0, marked: false };

  expect(orphansOf([child], root)).toEqual([child]);
  expect(orphansOf([child, newHolder], root)).toEqual([]);
});
