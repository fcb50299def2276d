import type * as vscode from 'vscode';
import type { Panels } from '../panel/panels';
import type { Rooms } from '../rooms/rooms';
import type { AgentTree } from '../tree/agent-tree';
import type { Lifecycle } from './lifecycle';
import type { Terminals } from './terminals';

/** What the commands about whole agents work with. */
export interface TeamServices {
  extension: vscode.ExtensionContext;
  rooms: Rooms;
  panels: Panels;
  terminals: Terminals;
  lifecycle: Lifecycle;
  tree: AgentTree;
}
