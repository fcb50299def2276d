import * as vscode from 'vscode';
import { agentsIn, locateAgent } from '../rooms/agents';
import type { FolderRoom } from '../rooms/folder-room';
import { showError } from '../show-error';
import { companionsOf, isShell } from './party';
import type { TeamServices } from './services';
import type { ShellNote } from './shell-notes';

/**
 * Keeps the terminals in step with the rooms, whoever changes those. A room lists only agents that
 * this home's key has recorded, so no command of anyone else's can run here.
 */
export function followShells({ rooms, terminals, lifecycle }: TeamServices): vscode.Disposable {
  const launched = new WeakSet<FolderRoom>();
  let startedTalkers = new Set<string>();

  function launch(room: FolderRoom): void {
    launched.add(room);
    const active = agentsIn([room]).filter(({ agent }) => agent.activation === 'active');
    for (const shell of active.flatMap((each) => [each, ...companionsOf(each)]).filter(isShell)) {
      terminals.start(shell).catch(showError);
    }
  }

  function correct(note: ShellNote): void {
    const located = locateAgent(rooms, note);
    if (!located) {
      const room = rooms.get(note.room);
      // A room that is not open cannot say whether it has the agent.
      if (!room || room.view) {
        terminals.stop(note.agent);
      }
      return;
    }
    const { folder, command } = located.agent;
    if (!isShell(located)) {
      terminals.stop(note.agent);
      lifecycle.start(located).catch(showError);
    } else if (folder !== note.folder || command !== note.command) {
      lifecycle.restart(located).catch(showError);
    }
  }

  /** A running agent that is made a shell goes on running. */
  function followConversions(): void {
    const agents = agentsIn(rooms.all);
    const converted = agents.filter((each) => isShell(each) && startedTalkers.has(each.agent.id));
    const started = agents.filter((each) => !isShell(each) && lifecycle.isStarted(each));
    startedTalkers = new Set(started.map(({ agent }) => agent.id));
    for (const shell of converted) {
      terminals.start(shell).catch(showError);
    }
  }

  function follow(): void {
    rooms.all.filter((room) => room.view && !launched.has(room)).forEach(launch);
    followConversions();
    // Each correction reports a change, which may already have dealt with a later note.
    for (const note of terminals.notes) {
      if (terminals.notes.includes(note)) {
        correct(note);
      }
    }
  }

  return vscode.Disposable.from(
    rooms.onDidChange(follow),
    terminals.onDidChange(follow),
    terminals.onDidExit((address) => {
      const located = locateAgent(rooms, address);
      if (located) {
        lifecycle.remove(located).catch(showError);
      }
    }),
  );
}
