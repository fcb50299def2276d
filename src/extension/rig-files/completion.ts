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
  return items.map((item, index) => ({ ...item, range, sortText: `${index}`.padStart(4, '0') }));
}

function keyItem(key: string, meaning: string, hasValues: boolean): vscode.CompletionItem {
  return {
    // As the item's own detail, a long meaning would cut the key short.
    label: { label: key, detail: `  ${meaning}` },
    kind: vscode.CompletionItemKind.Property,
    documentation: meaning,
    insertText: `${key}: `,
    command: hasValues ? { title: 'Suggest', command: 'editor.action.triggerSuggest' } : undefined,
  };
}

function valueItem(
  { text, meaning, placeholder }: Value,
  isQuoted: boolean,
): vscode.CompletionItem {
  const item = { label: text, kind: vscode.CompletionItemKind.Value, detail: meaning };
  if (placeholder !== undefined) {
    const insertText = new vscode.SnippetString().appendText(text).appendPlaceholder(placeholder);
    return { ...item, insertText };
  }
  const options = { schema: 'failsafe', singleQuote: true, lineWidth: 0 };
  return { ...item, insertText: isQuoted ? text : stringify(text, options).trimEnd() };
}
