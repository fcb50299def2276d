import type * as vscode from 'vscode';
import { SingleTab } from '../panel/single-tab';
import type { Rooms } from '../rooms/rooms';
import type { Terminals } from '../team/terminals';

/** The one editor tab that shows all the window's agents. */
export function registerDashboard(
  extensionUri: vscode.Uri,
  rooms: Rooms,
  terminals: Terminals,
): SingleTab {
  return new SingleTab(extensionUri, {
    viewType: 'quipu.dashboard',
    command: 'quipu.showDashboard',
    title: 'Dashboard',
    bundle: 'dashboard-page',
    async present(panel) {
      const { DashboardPresenter } = await import('./presenter');
      return new DashboardPresenter(panel, rooms, terminals);
    },
  });
}
