// The options that an owner gives one agent. Light enough for a form to check as they are typed.
import { BUILT_IN_TYPES } from './catalog';
import { halvesOf, type Flag } from './options/flag';
import { refuseIfWeakening } from './options/refusals';
import { SUPPORTED, type OptionSpec } from './options/supported';
import { wordsOf } from './options/words';

/** Throws an error that says what is wrong, in words for the owner. */
export function checkLaunchOptions(type: string, text: string): void {
  flagsOf(type, text);
}

/** One line on what a type takes. */
export function launchOptionsHint(type: string): string {
  const specs = SUPPORTED.get(type);
  return specs
    ? `Supported: ${specs.map(usageOf).join(', ')}.`
    : 'Added to the command’s arguments. Quote as in a shell.';
}

export function flagsOf(type: string, text: string): Flag[] {
  const words = wordsOf(text);
  const specs = SUPPORTED.get(type);
  if (!specs) {
    return customFlags(type, words);
  }
  const flags: Flag[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [name, joined] = halvesOf(word);
    const spec = specs.find((each) => name === each.name || name === each.alias);
    if (!spec) {
      throwUnsupported(type, name);
    }
    if (!spec.isRepeatable && flags.some((flag) => flag.name === spec.name)) {
      throw new Error(`The launch option "${spec.name}" is given twice.`);
    }
    const takesNext = spec.value && joined === undefined && !words[0]?.startsWith('-');
    const value = takesNext ? words.shift() : joined;
    checkValue(type, spec, value);
    flags.push({ name: spec.name, value });
  }
  return flags;
}

/** An agent's own option replaces its type's, unless it is one that may be repeated. */
export function joinFlags(type: string, ofType: Flag[], own: Flag[]): Flag[] {
  const singles = SUPPORTED.get(type)?.filter(({ isRepeatable }) => !isRepeatable) ?? [];
  const isReplaced = ({ name }: Flag): boolean =>
    singles.some((spec) => spec.name === name) && own.some((flag) => flag.name === name);
  return [...ofType.filter((flag) => !isReplaced(flag)), ...own];
}

/** Nothing is known of the program, so there are only names to go by. */
function customFlags(type: string, words: string[]): Flag[] {
  for (const [index, word] of words.entries()) {
    const [name, value = words[index + 1] ?? ''] = halvesOf(word);
    if (name.startsWith('-')) {
      refuseIfWeakening(type, name);
    }
    if (/^(-c|--config|--set|--.*mode)$/.test(name)) {
      refuseIfWeakening(type, halvesOf(value)[0], `${name} ${value}`);
    }
  }
  return words.map((name) => ({ name }));
}

function checkValue(type: string, spec: OptionSpec, value: string | undefined): void {
  const { name, value: expected, keys } = spec;
  if (expected === undefined) {
    if (value !== undefined) {
      throw new Error(`The launch option "${name}" takes no value.`);
    }
  } else if (!value?.trim()) {
    throw new Error(`The launch option "${name}" needs a value: ${usageOf(spec)}.`);
  } else if (Array.isArray(expected) && !expected.includes(value)) {
    refuseIfWeakening(type, value, `${name} ${value}`);
    throw new Error(`"${value}" is no value for "${name}". Choose from ${expected.join(', ')}.`);
  } else if (expected === 'NUMBER' && !(/^\d*\.?\d+$/.test(value) && Number(value) > 0)) {
    throw new Error(`The launch option "${name}" needs a number above 0, not "${value}".`);
  } else if (keys) {
    checkSetting(type, name, keys, value);
  }
}

function checkSetting(type: string, name: string, keys: string[], setting: string): void {
  const [key, value] = halvesOf(setting);
  if (!keys.includes(key)) {
    refuseIfWeakening(type, key, `${name} ${key}`);
    throw new Error(`"${name}" cannot set "${key}" in Quipu. It can set ${keys.join(', ')}.`);
  }
  if (!value?.trim()) {
    throw new Error(`The launch option "${name} ${key}" needs a value: ${key}=VALUE.`);
  }
}

function throwUnsupported(type: string, name: string): never {
  const hint = launchOptionsHint(type);
  if (!name.startsWith('-')) {
    throw new Error(`"${name}" is not an option. Put a value with spaces in quotes. ${hint}`);
  }
  refuseIfWeakening(type, name);
  const title = BUILT_IN_TYPES[type]?.title ?? type;
  throw new Error(`Quipu does not support the launch option "${name}" for ${title}. ${hint}`);
}

function usageOf({ name, value = [] }: OptionSpec): string {
  return `${name} ${[value].flat().join('|')}`.trim();
}
