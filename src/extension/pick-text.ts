import { visibleText } from '../webview/shared/visible-text';

/** Text that a quick pick shows as it is. Unescaped, the `$(pwd)` of a command would be an icon. */
export function pickText(text: string): string {
  return visibleText(text).replace(/\$\([A-Za-z0-9-]+(~[A-Za-z]+)?\)/g, '\\$&');
}
