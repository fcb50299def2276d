import * as vscode from 'vscode';
import type { Log } from '../../common/log';
import type { Panels } from '../panel/panels';
import { register, registerForRows } from '../register-command';
import type { Rooms } from '../rooms/rooms';
import { cancelAll, openAt, openTieOff, switchRig } from './actions';
import { AutoSaveGuard } from './auto-save';
import { Badges } from './badges';
import { chooseRig } from './choose';
import { enableRig, notifyOfConsent } from './consent';
import { Discovery } from './discovery';
import { answerHeld, notifyOfHeld } from './held';
import { notifyOfRigNews } from './news-notifier';
import { traitsOf } from './rig-rows';
import { RigTree } from './rig-tree';
import { order, type LocatedRig } from './rigs';
import type { Target } from './row';
import { runFiles, runKnot } from './run-now';

interface RigServices {
  rooms: Rooms;
  panels: Panels;
  state: vscode.Memento;
  log: Log;
}

type Action = (located: LocatedRig, target: Target | undefined) => unknown;

export function registerRig({ rooms, panels, state, log }: RigServices): vscode.Disposable {
  const discovery = new Discovery(rooms, log);

  /** From the palette, it is for a rig that has the trait. */
  function command(name: string, action: Action, trait?: string): vscode.Disposable {
    return registerForRows(`quipu.rig.${name}`, async (target?: Target) => {
      const located = await chooseRig(
        rooms,
        target,
        (rig) => trait === undefined || traitsOf(rig).includes(trait),
      );
      return located && action(located, target);
    });
  }

  /** For a command that only a row offers, which gives it that field. */
  function rowCommand(
    name: string,
    field: 'run' | 'scope' | 'file',
    action: (located: LocatedRig, value: string, target: Target) => unknown,
  ): vscode.Disposable {
    return command(name, (located, target) => {
      const value = target?.[field];
      if (!target || value === undefined) {
        throw new Error('Choose a row of the Rig view for this.');
      }
      return action(located, value, target);
    });
  }

  return vscode.Disposable.from(
    discovery,
    new RigTree(discovery),
    new Badges(rooms),
    new AutoSaveGuard(rooms, log),
    notifyOfConsent(rooms, state),
    notifyOfHeld(rooms),
    notifyOfRigNews(rooms, panels),
    register('quipu.rig.switch', (target?: Target) => switchRig(discovery.roomsWithRig, target)),
    register('quipu.rig.runFile', (uri?: vscode.Uri, uris?: vscode.Uri[]) =>
      runFiles(rooms, uris?.length ? uris : [uri ?? activeFile()]),
    ),
    command('enable', (located) => enableRig(located, state), 'asking'),
    command('disable', ({ room }) => order(room, { type: 'disableRig' }), 'enabled'),
    command('pause', ({ room }) => order(room, { type: 'pauseRig', isPaused: true }), 'going'),
    command('resume', ({ room }) => order(room, { type: 'pauseRig', isPaused: false }), 'paused'),
    command('runKnot', runKnot, 'enabled'),
    command('cancelAll', cancelAll, 'busy'),
    command('runHeld', (located) => answerHeld(located, true)),
    command('skipHeld', (located) => answerHeld(located, false)),
    command('openTieOff', openTieOff),
    rowCommand('retry', 'run', ({ room }, id) => order(room, { type: 'retryRun', id })),
    rowCommand('cancel', 'run', ({ room }, id) => order(room, { type: 'cancelRuns', ids: [id] })),
    rowCommand('openFile', 'file', ({ room }, file, { line }) => openAt(room, file, line)),
    rowCommand('openRun', 'scope', ({ room }, scope) => panels.show({ room: room.id, scope })),
    rowCommand('openRunToSide', 'scope', ({ room }, scope) =>
      panels.showInTab({ room: room.id, scope }, 'beside'),
    ),
  );
}

function activeFile(): vscode.Uri {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme !== 'file') {
    throw new Error('Open a strand in the editor first.');
  }
  return uri;
}
