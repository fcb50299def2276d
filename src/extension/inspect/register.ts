import * as vscode from 'vscode';
import { setContext } from '../context-keys';
import { register } from '../register-command';
import {
  addressOfAgent,
  chooseAgent,
  locateAgent,
  type AgentAddress,
  type AgentOrigin,
  type LocatedAgent,
} from '../rooms/agents';
import { locate } from '../rooms/conversations';
import type { TeamServices } from '../team/services';
import { registerActions } from './actions';
import { InspectTree, VIEW_ID } from './inspect-tree';
import { findProcessViewer } from './process-viewer';

/** The view shows the agent that the user last turned to, or else that of the current conversation. */
export function registerInspect({
  rooms,
  panels,
  terminals,
  tree: agentList,
}: Pick<TeamServices, 'rooms' | 'panels' | 'terminals' | 'tree'>): vscode.Disposable {
  const tree = new InspectTree(terminals);
  /** Holds until another conversation than `during` becomes the current one. */
  let chosen: { address: AgentAddress; during: string | undefined } | undefined;

  function follow(): void {
    const current = locate(rooms, panels.current);
    if (current && chosen && chosen.during !== current.address.scope) {
      // A panel that only now says what it restored has not been turned to.
      chosen =
        chosen.during === undefined ? { ...chosen, during: current.address.scope } : undefined;
    }
    const addresses = [chosen?.address, current && addressOfAgent(current)];
    tree.show(addresses.map((address) => address && locateAgent(rooms, address)).find(Boolean));
  }

  function choose(located: LocatedAgent | undefined): void {
    chosen = located && { address: addressOfAgent(located), during: panels.current?.scope };
    follow();
  }

  async function inspect(origin: AgentOrigin): Promise<void> {
    const located = await chooseAgent(rooms, origin);
    if (located) {
      choose(located);
      await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    }
  }

  const hasViewer = findProcessViewer() !== undefined;
  setContext('quipu.hasProcessViewer', hasViewer);
  follow();
  return vscode.Disposable.from(
    tree,
    registerActions(tree),
    register('quipu.inspectAgent', inspect),
    rooms.onDidChange(follow),
    panels.onDidChange(follow),
    panels.onDidShow((address) => choose(locate(rooms, address))),
    agentList.onDidSelect(choose),
  );
}
