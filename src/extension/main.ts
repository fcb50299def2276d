import * as vscode from 'vscode';
import { quipuHome } from '../room/home';
import { ApprovalNotifier } from './approvals/approval-notifier';
import { registerCommands } from './commands';
import { ChannelLog } from './log';
import { Drafts } from './panel/drafts';
import { Panels } from './panel/panels';
import type { PanelServices } from './panel/services';
import { BreachNotifier } from './permissions/breach-notifier';
import { notifyOfRuleProblems } from './permissions/problem-notifier';
import { Rooms } from './rooms/rooms';
import { AgentTree } from './tree/agent-tree';

let close: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = new ChannelLog();
  const rooms = new Rooms({
    home: quipuHome(process.env),
    dist: context.asAbsolutePath('dist'),
    // VS Code sets this for its own host. It would make an agent's `electron .` start as Node.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
    log,
  });
  const services: PanelServices = {
    extension: context,
    drafts: new Drafts(context.workspaceState),
    log,
  };
  const panels = new Panels(rooms, services);
  context.subscriptions.push(
    panels,
    new AgentTree(rooms, panels),
    new ApprovalNotifier(rooms, panels),
    new BreachNotifier(rooms, panels),
    notifyOfRuleProblems(rooms),
    registerCommands(rooms, panels, log),
  );
  // VS Code disposes subscriptions without waiting for `deactivate`, and closing rooms still log.
  close = async () => {
    await rooms.close();
    log.dispose();
  };

  const opensOnStartup = vscode.workspace.getConfiguration('quipu').get('openOnStartup') === true;
  if (opensOnStartup && rooms.all.length > 0) {
    void vscode.commands.executeCommand('quipu.showConversation');
  }
}

export async function deactivate(): Promise<void> {
  await close?.();
}
