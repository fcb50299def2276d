import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { AgentDetails } from '../../ledger/agent';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import type { LocatedAgent } from '../rooms/agents';
import { companionsOf } from '../team/party';
import { entryFor, isNamesake } from './entries';
import { readBench, saveEntry } from './library';

const REPLACES = 'The bench has another entry with this name and folder, which is replaced.';

export async function saveToBench({ agent }: LocatedAgent): Promise<void> {
  const { entry, replaced, losesEntry } = planFor(agent);
  if (losesEntry && !(await confirm(`Save ${agent.name} to the bench?`, 'Replace', REPLACES))) {
    return;
  }
  await saveEntry(entry, replaced);
  void vscode.window.showInformationMessage(inertText(`${agent.name} is saved to the bench.`));
}

export async function benchAgent({ room, agent }: LocatedAgent): Promise<void> {
  const { entry, replaced, losesEntry } = planFor(agent);
  const companions = companionsOf({ room, agent }).map((each) => each.agent.name);
  const detail = [
    'It is saved to the bench, then removed from this workspace. Its conversations stay, to be read.',
    companions.length > 0 && `Its companions are removed and not saved: ${companions.join(', ')}.`,
    losesEntry && REPLACES,
  ];
  if (await confirm(`Bench ${agent.name}?`, 'Bench', detail.filter(Boolean).join(' '))) {
    const client = await room.open();
    // Saved first, so that the agent stays if the settings cannot be written.
    await saveEntry(entry, replaced);
    await client.run({ type: 'removeAgent', agent: agent.id });
  }
}

function planFor(details: AgentDetails): {
  entry: AgentDetails;
  replaced: AgentDetails | undefined;
  losesEntry: boolean;
} {
  const entry = entryFor(details);
  const replaced = readBench().entries.find((each) => isNamesake(each, entry));
  const losesEntry = replaced !== undefined && !isDeepStrictEqual(replaced, entry);
  return { entry, replaced, losesEntry };
}
