import * as vscode from 'vscode';
import { newConversation } from '../new-conversation';
import type { Panels } from '../panel/panels';
import { register } from '../register-command';
import { chooseRoom } from '../rooms/choose-room';
import { locate } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import { catchUp, followProgress, WALKTHROUGH } from './progress';

/** The demo agent's slash commands that a link may send. No other text is sent for one. */
const SCENES = ['team', 'conflict'];

export function registerGetStarted(rooms: Rooms, panels: Panels): vscode.Disposable {
  async function openWalkthrough(): Promise<void> {
    await catchUp(rooms.all.length > 0);
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', WALKTHROUGH);
  }

  /** Goes on in the demo conversation that is on show, so that the tour stays in one. */
  async function tryDemo(wish: unknown): Promise<void> {
    await rooms.opened();
    const shown = locate(rooms, panels.current);
    const isDemoShown =
      shown?.agent.type === 'demo' && shown.room.view?.agents.includes(shown.agent) === true;
    const room = isDemoShown ? shown.room : await chooseRoom(rooms);
    if (!room) {
      // Without a folder, the panel says so and offers to open one.
      return panels.revealSidePanel();
    }
    if (isDemoShown) {
      await panels.show(shown.address);
    }
    const { scope } = isDemoShown
      ? shown.address
      : await newConversation(room, panels, { agentType: 'demo' });
    const scene = SCENES.find((name) => name === wish);
    if (scene) {
      await (await room.open()).run({ type: 'send', scope, place: 'panel', text: `/${scene}` });
    }
  }

  return vscode.Disposable.from(
    register('quipu.getStarted', openWalkthrough),
    register('quipu.tryDemo', tryDemo),
    followProgress(rooms),
  );
}
