/** A function that answers the same arguments with its first answer, for as long as it is kept. */
export function remembered<Names extends string[], Value>(
  find: (...names: Names) => Value,
): (...names: Names) => Value {
  const answers = new Map<string, Value>();
  return (...names) => {
    const key = JSON.stringify(names);
    if (!answers.has(key)) {
      answers.set(key, find(...names));
    }
    return answers.get(key) as Value;
  };
}
