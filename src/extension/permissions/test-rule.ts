import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import type { Explanation, Finding, Verdict } from '../../policy/finding';
import { pickText } from '../pick-text';
import type { FolderRoom } from '../rooms/folder-room';

const ICONS: Record<Verdict, string> = { allow: 'pass', ask: 'shield', deny: 'circle-slash' };

const EXAMPLES = [
  'Bash(npm test)',
  'Read(.env)',
  'Edit(src/app.ts)',
  'WebFetch(https://example.com)',
  'mcp__server__tool',
];

/** Shows what the rules say of a call while it is typed. Nothing runs, and nothing is recorded. */
export async function testRule(room: FolderRoom, scope: string | undefined): Promise<void> {
  const client = await room.open();
  const pick = vscode.window.createQuickPick();

  async function update(call: string): Promise<void> {
    if (call.trim() === '') {
      pick.items = EXAMPLES.map((label) => ({ label, description: 'example' }));
      return;
    }
    const items = await client.run({ type: 'explain', call, scope }).then(itemsFor, faultItems);
    // A slow answer must not replace that to a later text.
    if (pick.value === call) {
      pick.items = items.map((item) => ({ ...item, alwaysShow: true }));
    }
  }

  pick.title = `Test Permission Rule in ${room.folder.name}`;
  pick.placeholder = 'Type a call, such as Bash(npm test)';
  pick.ignoreFocusOut = true;
  pick.onDidChangeValue(update);
  pick.onDidAccept(async () => {
    const example = pick.selectedItems.find(({ label }) => EXAMPLES.includes(label));
    if (example) {
      pick.value = example.label;
      await update(example.label);
    }
  });
  pick.onDidHide(() => pick.dispose());
  await update('');
  pick.show();
}

function itemsFor(explanation: Explanation): vscode.QuickPickItem[] {
  const { findings, advice, problems } = explanation;
  const parts = findings.length > 1 ? findings : [];
  return [
    findingItem(explanation),
    ...(advice ? [noteItem('lightbulb', 'Advice', advice)] : []),
    ...parts.map((finding) => findingItem(finding, 'Part: ')),
    ...problems.map((problem) => noteItem('warning', 'Problem in the settings', problem)),
  ];
}

/** The subject stays out of the label: VS Code moves up a row whose label matches what is typed. */
function findingItem({ verdict, subject, rule }: Finding, prefix = ''): vscode.QuickPickItem {
  return {
    label: `$(${ICONS[verdict]}) ${prefix}${verdict}`,
    description: pickText(subject),
    detail: `Rule: ${pickText(rule)}`,
  };
}

function faultItems(error: unknown): vscode.QuickPickItem[] {
  return [noteItem('info', 'No verdict', messageOf(error))];
}

function noteItem(icon: string, title: string, text: string): vscode.QuickPickItem {
  return { label: `$(${icon}) ${title}`, detail: pickText(text) };
}
