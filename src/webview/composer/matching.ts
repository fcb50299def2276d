/** Those that hold every word of the query, the ones that hold them in their name first. */
export function matching<Each>(
  query: string,
  all: Each[],
  textsOf: (each: Each) => { name: string; text: string },
): Each[] {
  const sought = query.trim().toLowerCase();
  const holds = (text: string): boolean => sought.split(/\s+/).every((word) => text.includes(word));
  const rankOf = (each: Each): number => {
    const texts = textsOf(each);
    const name = texts.name.toLowerCase();
    return [
      name === sought,
      name.startsWith(sought),
      holds(name),
      holds(`${name} ${texts.text.toLowerCase()}`),
    ].indexOf(true);
  };
  return all
    .map((each) => ({ each, rank: rankOf(each) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ each }) => each);
}
