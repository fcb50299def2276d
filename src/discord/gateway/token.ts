/** As it was pasted, perhaps with the word that goes before it in a header. */
export function tidyToken(given: string): string {
  return given.trim().replace(/^Bot\s+/i, '');
}

/** Whether it can go in a header at all. The error of one that cannot would quote it. */
export function isWellFormed(token: string): boolean {
  return /^[!-~]+$/.test(token);
}

/** What all tokens of one bot share: the first of their three parts encodes its id. */
export function botOfToken(token: string): string {
  return /^([^.]{20,})\.[^.]+\.[^.]+$/.exec(token)?.[1] ?? token;
}
