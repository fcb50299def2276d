/** Replaces a range, by default the selection, as typing would: Undo takes it back. */
export function insertText(
  box: HTMLTextAreaElement,
  text: string,
  { start, end } = { start: box.selectionStart, end: box.selectionEnd },
): void {
  box.focus();
  box.setSelectionRange(start, end);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else keeps the undo history.
  const isDone = document.execCommand('insertText', false, text);
  if (!isDone) {
    box.setRangeText(text, start, end, 'end');
    box.dispatchEvent(new InputEvent('input', { bubbles: true }));
  }
}
