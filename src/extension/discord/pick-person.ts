import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { BotAccount, Person } from '../../discord/setup/account';
import { pickText } from '../pick-text';

const TYPING_PAUSE_MS = 300;

export interface PersonQuestion {
  title: string;
  question: string;
  guildId: string;
  /** What is listed before anything is typed. */
  offered?: (Person & { reason: string })[];
}

type Item = vscode.QuickPickItem & { person?: Person };

/** Searches a server's members as the user types a name or an id. */
export function pickPerson(
  account: BotAccount,
  { title, question, guildId, offered = [] }: PersonQuestion,
): Promise<Person | undefined> {
  const pick = vscode.window.createQuickPick<Item>();
  const offers = offered.map((person) => ({ ...itemOf(person), detail: person.reason }));
  let timer: NodeJS.Timeout | undefined;
  pick.title = title;
  pick.placeholder = `${question} Type a name or a user id to search.`;
  pick.ignoreFocusOut = true;
  pick.items = offers;

  async function search(text: string): Promise<void> {
    const items = await account.findPeople(guildId, text).then(
      (people) =>
        people.length > 0 ? people.map(itemOf) : [remark('Nobody in the server matches')],
      (error: unknown) => [remark(messageOf(error))],
    );
    if (pick.value === text) {
      pick.items = items;
      pick.busy = false;
    }
  }

  pick.onDidChangeValue((text) => {
    clearTimeout(timer);
    pick.busy = text.trim() !== '';
    // Enter must not take somebody whom an earlier text found.
    pick.items = pick.busy ? [] : offers;
    timer = pick.busy ? setTimeout(() => void search(text), TYPING_PAUSE_MS) : undefined;
  });

  return new Promise((resolve) => {
    function finish(person: Person | undefined): void {
      resolve(person);
      clearTimeout(timer);
      pick.dispose();
    }

    pick.onDidAccept(() => {
      const person = pick.selectedItems[0]?.person;
      if (person) {
        finish(person);
      }
    });
    pick.onDidHide(() => finish(undefined));
    pick.show();
  });
}

/** Anybody can take any display name, so the username and the id stand beside it. */
function itemOf(person: Person): Item {
  const description = pickText(`@${person.username} · ${person.id}`);
  return { label: pickText(person.name), description, alwaysShow: true, person };
}

function remark(text: string): Item {
  return { label: `$(info) ${pickText(text)}`, alwaysShow: true };
}
