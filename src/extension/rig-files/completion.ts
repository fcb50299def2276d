import * as vscode from 'vscode';
import { stringify } from 'yaml';
import { KNOT_KEYS } from '../../knot/format/knot';
import { PROFILE_KEYS } from '../../knot/format/profile';
import { slotAt } from './cursor';
import type { RigFile } from './places';
import { valuesOf, type Value } from './values';

/** The keys or values that fit at a place in the frontmatter of a knot or a profile. */
export function complete(
  { place, isProfile }: RigFile,
  document: vscode.TextDocument,
  position: vscode.Position,
): vscode.CompletionItem[] {
  const slot = slotAt(document.getText().split(/\r?\n/), position.line, position.character);
  const keys: Record<string, string> = isProfile ? PROFILE_KEYS : KNOT_KEYS;
  if (!slot || (slot.type === 'value' && !Object.hasOwn(keys, slot.key))) {
    return [];
  }
  const items =
    slot.type === 'key'
      ? Object.entries(keys)
          .filter(([key]) => !slot.present.includes(key))
          .map(([key, meaning]) => keyItem(key, meaning, valuesOf(key, place).length > 0))
      : valuesOf(slot.key, place).map((value) => valueItem(value, slot.isQuoted));
  const range = new vscode.Range(position.with({ character: slot.start }), position);
  for (const [index, item] of items.entries()) {
    item.range = range;
    item.sortText = `${index}`.padStart(4, '0');
  }
  return items;
}

function keyItem(key: string, meaning: string, hasValues: boolean): vscode.CompletionItem {
  // As the item's own detail, a long meaning would cut the key short.
  const label = { label: key, detail: `  ${meaning}` };
  const item = new vscode.CompletionItem(label, vscode.CompletionItemKind.Property);
  item.documentation = meaning;
  item.insertText = `${key}: `;
  if (hasValues) {
    item.command = { title: 'Suggest', command: 'editor.action.triggerSuggest' };
  }
  return item;
}

function valueItem(
  { text, meaning, placeholder }: Value,
  isQuoted: boolean,
): vscode.CompletionItem {
  const item = new vscode.CompletionItem(text, vscode.CompletionItemKind.Value);
  item.detail = meaning;
  if (placeholder === undefined) {
    const options = { schema: 'failsafe', singleQuote: true, lineWidth: 0 };
    item.insertText = isQuoted ? text : stringify(text, options).trimEnd();
  } else {
    item.insertText = new vscode.SnippetString().appendText(text).appendPlaceholder(placeholder);
  }
  return item;
}
