import * as vscode from 'vscode';
import { registerAgentCommands } from './agent-commands';
import { followShells } from './follow-shells';
import { Lifecycle } from './lifecycle';
import { followTeamNews } from './news';
import { registerRoomCommands } from './room-commands';
import type { TeamServices } from './services';

/** The commands and reactions that concern whole agents. */
export function registerTeam(parts: Omit<TeamServices, 'lifecycle'>): vscode.Disposable {
  const services = { ...parts, lifecycle: new Lifecycle(parts.terminals) };
  return vscode.Disposable.from(
    registerAgentCommands(services),
    registerRoomCommands(services),
    followShells(services),
    followTeamNews(services),
  );
}
