/** Finds every occurrence of a text, whatever its case. */
export function patternFor(text: string): RegExp {
  return new RegExp(text.normalize().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'giu');
}
