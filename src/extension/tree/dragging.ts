import * as vscode from 'vscode';
import { isString, objectOf } from '../checks';
import { addressOfAgent, locateAgent, type AgentAddress } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { orderAfterDrop, saveOrder } from '../team/order';
import { agentNodeOf, type TreeNode } from './nodes';

const MIME_TYPE = 'application/vnd.code.tree.quipu.agents';

const isAgentAddress = objectOf<AgentAddress>({ room: isString, agent: isString });

/** Reorders the agents of a room. A dragged agent takes the place of the one that it is dropped on. */
export function reorderByDragging(rooms: Rooms): vscode.TreeDragAndDropController<TreeNode> {
  return {
    dragMimeTypes: [MIME_TYPE],
    dropMimeTypes: [MIME_TYPE],

    handleDrag([node], transfer) {
      if (node?.kind === 'agent') {
        transfer.set(MIME_TYPE, new vscode.DataTransferItem(addressOfAgent(node)));
      }
    },

    async handleDrop(target, transfer) {
      const address: unknown = transfer.get(MIME_TYPE)?.value;
      const dragged = isAgentAddress(address) && locateAgent(rooms, address);
      if (!dragged) {
        return;
      }
      const { room } = dragged;
      if (target?.room && target.room !== room) {
        const hint = 'Dragging orders the agents of one folder. Move Agent to Workspace moves one.';
        void vscode.window.showInformationMessage(hint);
        return;
      }
      const first = room.view?.agents[0];
      const isAbove = target?.kind === 'pinned' || target?.kind === 'folder';
      const displaced = isAbove && first ? { room, agent: first } : agentNodeOf(target);
      await saveOrder(room, orderAfterDrop(dragged, displaced)).catch(showError);
    },
  };
}
