import * as vscode from 'vscode';
import type { ListedProcess } from '../../room/inspect/commands';
import { confirm } from '../confirm';
import { register, registerForRows } from '../register-command';
import type { InspectTree } from './inspect-tree';
import type { Monitor } from './monitor';
import { openProcessViewer } from './process-viewer';
import { clip, type Subject } from './row';

/** The commands of the view's title and rows. */
export function registerActions(tree: InspectTree): vscode.Disposable {
  const { clipboard } = vscode.env;

  function subjectOf<Kind extends Subject['kind']>(
    kind: Kind,
    id: string,
  ): Extract<Subject, { kind: Kind }> {
    const subject = tree.rowOf(id)?.subject;
    if (subject?.kind !== kind) {
      throw new Error(`That ${kind} is no longer listed.`);
    }
    return subject as Extract<Subject, { kind: Kind }>;
  }

  return vscode.Disposable.from(
    register('quipu.inspect.refresh', () => tree.refresh()),
    registerForRows('quipu.inspect.copyTask', (id: string) =>
      clipboard.writeText(subjectOf('subagent', id).subagent.task),
    ),
    registerForRows('quipu.inspect.copyProcessId', (id: string) =>
      clipboard.writeText(String(subjectOf('process', id).process.pid)),
    ),
    registerForRows('quipu.inspect.copyCommandLine', (id: string) =>
      clipboard.writeText(subjectOf('process', id).process.commandLine),
    ),
    register('quipu.inspect.openProcessViewer', openProcessViewer),
    registerForRows(
      'quipu.inspect.terminate',
      (id: string) => tree.monitor && terminate(tree.monitor, subjectOf('process', id).process),
    ),
    register(
      'quipu.inspect.reviewServer',
      (server: string) => tree.monitor && reviewServer(tree.monitor, server),
    ),
  );
}

async function terminate(monitor: Monitor, listed: ListedProcess): Promise<void> {
  const detail = [
    clip(listed.commandLine),
    listed.isHelper
      ? 'The agent may need it, since it is one of its helpers or MCP servers.'
      : 'Any processes that it started are left running.',
  ];
  if (await confirm(`Terminate process ${listed.pid}?`, 'Terminate', ...detail)) {
    await monitor.terminate(listed);
  }
}

async function reviewServer(monitor: Monitor, server: string): Promise<void> {
  const list = monitor.toolsOf(server)?.list;
  if (list?.outcome !== 'needsConsent') {
    return;
  }
  const [deed, button] =
    list.action === 'run' ? ['Run this command', 'Run'] : ['Contact this address', 'Contact'];
  const question = `${deed} to list the tools of "${clip(server, 60)}"?`;
  const origin = `It comes from this repository: ${list.places.join(', ')}`;
  if (await confirm(question, button, list.subject, origin)) {
    await monitor.listTools(server, list.consent);
  }
}
