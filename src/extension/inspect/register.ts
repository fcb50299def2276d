import * as vscode from 'vscode';
import type { Panels } from '../panel/panels';
import { register } from '../register-command';
import {
  addressOfAgent,
  chooseAgent,
  locateAgent,
  type AgentAddress,
  type AgentOrigin,
} from '../rooms/agents';
import { locate } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import type { Terminals } from '../team/terminals';
import { registerActions } from './actions';
import { InspectTree, VIEW_ID } from './inspect-tree';
import { findProcessViewer } from './process-viewer';

/** The view shows the agent that it was asked to, until the user turns to a conversation. */
export function registerInspect(
  rooms: Rooms,
  panels: Panels,
  terminals: Terminals,
): vscode.Disposable {
  const tree = new InspectTree(terminals);
  let asked: { address: AgentAddress; during: string | undefined } | undefined;

  function follow(): void {
    if (asked?.during !== undefined && asked.during !== panels.current?.scope) {
      asked = undefined;
    }
    const current = locate(rooms, panels.current);
    const addresses = [asked?.address, current && addressOfAgent(current)];
    tree.show(addresses.map((address) => address && locateAgent(rooms, address)).find(Boolean));
  }

  async function inspect(origin: AgentOrigin): Promise<void> {
    const located = await chooseAgent(rooms, origin);
    if (located) {
      asked = { address: addressOfAgent(located), during: panels.current?.scope };
      follow();
      await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    }
  }

  const hasViewer = findProcessViewer() !== undefined;
  void vscode.commands.executeCommand('setContext', 'quipu.hasProcessViewer', hasViewer);
  follow();
  return vscode.Disposable.from(
    tree,
    registerActions(tree),
    register('quipu.inspectAgent', inspect),
    rooms.onDidChange(follow),
    panels.onDidChange(follow),
    panels.onDidShow(() => {
      asked = undefined;
      follow();
    }),
  );
}
