import { isSameProcess, type ProcessId, type RunningProcess } from './system';

/**
 * The processes of one tree: those already known or carrying its marker, then their children and
 * group mates, and so on. The root starts a session of its own, so no stranger can share a group
 * with a member.
 */
export function membersOf(running: RunningProcess[], known: ProcessId[]): RunningProcess[] {
  const others = running.filter((each) => each.pid !== process.pid);
  const members = new Set(
    others.filter((each) => each.marked || known.some((id) => isSameProcess(id, each))),
  );
  // Iterating a set also visits what is added on the way.
  for (const member of members) {
    for (const other of others) {
      if (isChild(other, member) || (other.group !== undefined && other.group === member.group)) {
        members.add(other);
      }
    }
  }
  return [...members];
}

/** What runs under a process that Quipu did not start, however deep. */
export function descendantsOf(running: RunningProcess[], pid: number): RunningProcess[] {
  const family = new Set(running.filter((each) => each.pid === pid));
  for (const member of family) {
    running.filter((each) => isChild(each, member)).forEach((child) => family.add(child));
  }
  return [...family].filter((each) => each.pid !== pid && each.pid !== process.pid);
}

/** What a root left behind. Sound only just after its exit, while its pid has had no other use. */
export function orphansOf(running: RunningProcess[], root: ProcessId): RunningProcess[] {
  if (running.some((each) => each.pid === root.pid)) {
    return [];
  }
  return running.filter((each) => each.group === root.pid || isChild(each, root));
}

/** On Windows `parent` may name an earlier holder of that pid, hence the start times. */
export function isChild(child: RunningProcess, parent: ProcessId): boolean {
  return child.parent === parent.pid && child.started >= parent.started;
}
