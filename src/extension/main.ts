import * as vscode from 'vscode';
import type { QuipuExtension } from '../../api/quipu';
import { BridgeHost } from '../discord/host';
import { AgentForms } from './agent-editor/forms';
import { registerAgentEditor } from './agent-editor/register';
import { offerApi } from './api/api';
import { ApprovalNotifier } from './approvals/approval-notifier';
import { notifyOfEndings } from './attention/news-notifier';
import { notifyOfQuestions } from './attention/question-notifier';
import { notifyOfSwitches } from './attention/switch-notifier';
import { showWaitingSigns } from './attention/waiting-signs';
import { registerBench } from './bench/register';
import { registerCommands } from './commands';
import { registerConflicts } from './conflicts/register';
import { registerConversationCommands } from './conversation-commands';
import { registerDashboard } from './dashboard/dashboard';
import { registerData } from './data/register';
import { registerDiscord } from './discord/register';
import { Tokens } from './discord/tokens';
import { registerErasure } from './erasure/register';
import { chooseHome } from './home';
import { registerInspect } from './inspect/register';
import { registerKnowledge } from './knowledge/register';
import { ChannelLog } from './log';
import { followMenuContext } from './menu-context';
import { registerOffers } from './offers/register';
import { Drafts } from './panel/drafts';
import { Panels } from './panel/panels';
import type { PanelServices } from './panel/services';
import { notifyOfBreaches } from './permissions/breach-notifier';
import { notifyOfRuleProblems } from './permissions/problem-notifier';
import { registerPersonas } from './personas/register';
import { register } from './register-command';
import { Previews } from './review/previews';
import { registerReview } from './review/register';
import { registerRig } from './rig/register';
import { registerRigFiles } from './rig-files/register';
import { Rooms } from './rooms/rooms';
import { registerSessions } from './sessions/register';
import { Accesses } from './sharing/accesses';
import { registerSharing } from './sharing/register';
import { registerTeam } from './team/register';
import { Terminals } from './team/terminals';
import { registerTimeline } from './timeline/register';
import { AgentTree } from './tree/agent-tree';
import { notifyOfFiles } from './typing/notices';
import { registerTyping } from './typing/register';
import { registerWatches } from './watches/register';
import { registerWhy } from './why/register';
import { registerWriting } from './writing/register';

let close: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): QuipuExtension {
  const log = new ChannelLog();
  const site = { home: chooseHome(context), dist: context.asAbsolutePath('dist'), log };
  const tokens = new Tokens(context.secrets, process.env);
  const accesses = new Accesses(context.secrets, site.home, process.env);
  const drafts = new Drafts(context.workspaceState, context.storageUri ?? context.globalStorageUri);
  const rooms = new Rooms({
    ...site,
    // VS Code sets this for its own host. It would make an agent's `electron .` start as Node.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, QUIPU_HOME: site.home },
    accessOf: (folder, joined) => accesses.of(folder, joined),
    prepare: () => drafts.load(),
    hostRig: async (...site) => (await import('../knot/host')).hostRig(...site),
    hostDiscord: (room) =>
      new BridgeHost(room, { dist: site.dist, tokenOf: (bot, bots) => tokens.of(bot, bots) }),
  });
  const services: PanelServices = {
    extension: context,
    drafts,
    previews: new Previews(context),
    log,
  };
  const panels = new Panels(rooms, services);
  const terminals = new Terminals(context.workspaceState);
  const tree = new AgentTree(rooms, panels, terminals);
  const forms = new AgentForms({ rooms, terminals, extensionUri: context.extensionUri });
  context.subscriptions.push(
    panels,
    terminals,
    tree,
    showWaitingSigns(rooms, panels, tree),
    registerDashboard(context.extensionUri, rooms, terminals),
    register('quipu.showPullRequests', async () =>
      (await import('./pull-requests/show-pull-requests')).showPullRequests(rooms),
    ),
    followMenuContext(rooms, panels, terminals),
    new ApprovalNotifier(rooms, panels),
    notifyOfBreaches(rooms, panels),
    notifyOfEndings(rooms, panels),
    notifyOfFiles(rooms, panels, context),
    notifyOfQuestions(rooms, panels),
    notifyOfRuleProblems(rooms),
    notifyOfSwitches(rooms, panels),
    registerConflicts(rooms, panels, context),
    registerCommands(rooms, panels, log),
    registerConversationCommands(rooms, panels, services),
    registerTeam({ extension: context, rooms, panels, terminals, tree }),
    forms,
    registerAgentEditor(rooms, terminals, forms),
    registerBench(rooms, terminals, forms),
    registerData(rooms, site, context.workspaceState),
    registerDiscord(rooms, tokens, log),
    registerSharing({ rooms, accesses, extension: context, home: site.home, log }),
    registerPersonas(rooms),
    registerSessions({ rooms, panels, drafts, extension: context }),
    registerRigFiles(context),
    registerTyping(rooms, context.workspaceState, log),
    registerInspect({ rooms, panels, terminals, tree }),
    registerKnowledge(rooms, panels),
    registerWatches(rooms, panels),
    registerTimeline({ rooms, panels, extension: context }),
    registerWhy({ rooms, panels, extension: context }),
    registerErasure(rooms),
    registerReview(rooms, services),
    registerOffers(rooms, panels, services),
    registerRig({ rooms, panels, state: context.workspaceState, log }),
    registerWriting(rooms, panels, services),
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
  return offerApi(rooms, context.subscriptions);
}

export async function deactivate(): Promise<void> {
  await close?.();
}
