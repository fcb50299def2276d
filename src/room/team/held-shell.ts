import { endTree } from '../../agents/process/end-tree';
import { isSameProcess, type ProcessId } from '../../agents/process/system';
import { system } from '../../agents/process/systems/current';

/** The shell in an editor's terminal, and the process that looks after it without being its parent. */
export interface HeldShell {
  realm: string;
  shell: ProcessId;
  holder: ProcessId;
}

/** Names this process as the holder. A shell that has already ended has none. */
export async function holdShell(pid: number): Promise<HeldShell | undefined> {
  const [realm, shell, holder] = await Promise.all([system.realm(), idOf(pid), idOf(process.pid)]);
  return shell && holder && { realm, shell, holder };
}

/** After a reboot, or in another container, the same numbers name other processes. */
export async function isAbandoned({ realm, holder }: HeldShell): Promise<boolean> {
  const found = await idOf(holder.pid);
  return realm === (await system.realm()) && !(found && isSameProcess(found, holder));
}

/** With all that runs in it. */
export async function endShell({ shell }: HeldShell): Promise<void> {
  await endTree(undefined, [shell]);
}

async function idOf(pid: number): Promise<ProcessId | undefined> {
  const found = await system.find(pid);
  return found && { pid, started: found.started };
}
