import * as vscode from 'vscode';
import { pickText } from './pick-text';

/** Asks only if there is a choice. */
export async function pickOne<Value>(
  values: Value[],
  placeHolder: string,
  describe: (value: Value) => [label: string, description?: string] = (value) => [String(value)],
): Promise<Value | undefined> {
  if (values.length <= 1) {
    return values[0];
  }
  const items = values.map((value) => {
    const [label, description = ''] = describe(value);
    return { label: pickText(label), description: pickText(description), value };
  });
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.value;
}
