import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { WatchOrder } from '../../room/watches/order';
import { pickText } from '../pick-text';
import type { Located } from '../rooms/conversations';
import { COMMAND, FIELDS, PROMPT, TITLE, TRIGGER, type Field } from './fields';

/** Asks for what every watch needs, then shows it all for a last look. A refusal loses no answer. */
export async function addWatch({ room, address: { scope }, agent }: Located): Promise<void> {
  if (!room.view?.agents.some(({ id }) => id === agent.id)) {
    throw new Error(`${agent.name} is not in this folder’s team, so it cannot have a watch.`);
  }
  const order: WatchOrder = { name: '', command: '' };
  for (const field of [COMMAND, TRIGGER, PROMPT]) {
    const answer = await field.ask(order);
    if (!answer) {
      return;
    }
    Object.assign(order, answer);
  }
  const taken = room.view.watches.filter((watch) => watch.scope === scope);
  order.name = nameFor(order.command, new Set(taken.map(({ name }) => name)));

  let refusal: string | undefined;
  for (;;) {
    const choice = await review(order, agent.name, refusal);
    if (!choice) {
      return;
    }
    if (choice.field) {
      Object.assign(order, await choice.field.ask(order));
      refusal = undefined;
      continue;
    }
    try {
      await (await room.open()).run({ type: 'armWatch', scope, order });
      return;
    } catch (error) {
      refusal = messageOf(error);
    }
  }
}

async function review(
  order: WatchOrder,
  agentName: string,
  refusal: string | undefined,
): Promise<{ field?: Field } | undefined> {
  const arm = {
    label: `$(${refusal ? 'error' : 'watch'}) Arm the Watch`,
    detail: pickText(refusal ?? `It prompts ${agentName} in this conversation.`),
  };
  const fields = FIELDS.map((field) => {
    return { label: field.label, description: pickText(field.show(order)), field };
  });
  return vscode.window.showQuickPick<vscode.QuickPickItem & { field?: Field }>([arm, ...fields], {
    title: TITLE,
    placeHolder: 'Arm it, or choose what to change',
    ignoreFocusOut: true,
  });
}

/** After its program, with a number if that is taken. */
function nameFor(command: string, taken: Set<string>): string {
  const program = command.trim().split(/\s/, 1)[0]?.split(/[\\/]/).at(-1) ?? '';
  const stem = program.replace(/[^\w.-]/g, '').slice(0, 30) || 'watch';
  let name = stem;
  for (let number = 2; taken.has(name); number++) {
    name = `${stem}-${number}`;
  }
  return name;
}
