import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { pickText } from '../pick-text';
import type { LocatedAgent } from '../rooms/agents';
import { isShell } from './party';

const TITLE = 'Broadcast to All Agents';

export interface Broadcast {
  recipients: LocatedAgent[];
  text: string;
}

export async function askForBroadcast(agents: LocatedAgent[]): Promise<Broadcast | undefined> {
  const talkers = agents.filter((each) => !isShell(each));
  const recipients = talkers.some(isStopped) ? await chooseRecipients(talkers) : talkers;
  if (!recipients) {
    return undefined;
  }
  if (recipients.length === 0) {
    void vscode.window.showInformationMessage('No agent was ticked, so there is nothing to send.');
    return undefined;
  }
  const whom = counted(recipients.length, 'agent');
  const text = await vscode.window.showInputBox({
    title: TITLE,
    prompt: `Goes to ${whom} as your own message. A busy one gets it after its turn.`,
    placeHolder: 'Message',
    ignoreFocusOut: true,
    validateInput: (typed) => (typed.trim() === '' ? 'The message is empty.' : undefined),
  });
  return text === undefined ? undefined : { recipients, text };
}

/** A start costs memory and a turn costs money, so the user says which stopped ones are meant. */
async function chooseRecipients(talkers: LocatedAgent[]): Promise<LocatedAgent[] | undefined> {
  const picked = await vscode.window.showQuickPick(
    talkers.map((located) => ({
      label: pickText(located.agent.name),
      description: isStopped(located) ? 'Stopped. Tick it to start it.' : undefined,
      picked: !isStopped(located),
      located,
    })),
    { title: TITLE, placeHolder: 'Who gets the message?', canPickMany: true, ignoreFocusOut: true },
  );
  return picked?.map(({ located }) => located);
}

function isStopped({ agent }: LocatedAgent): boolean {
  return agent.presence === 'stopped';
}
