/** Those who made a draft or an offer, each named once. */
export function authorsOf({ authors }: { authors: { name: string }[] }): string {
  return [...new Set(authors.map(({ name }) => name))].join(', ');
}
