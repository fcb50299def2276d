/**
 * The owner approves commands from masked text, so a mask covers only part of one word: never a
 * space, a quote, an operator or an expansion of a shell, and nothing that reads as a path.
 *
 * Each pattern takes linear time: what it may scan and then give up is bounded, or can begin only
 * where a word does.
 */

/** Neither means anything in Markdown. No mask is longer than its secret, so what fitted still does. */
const MASK = '‹masked›';
const SHORT_MASK = '•';

/** An escape such as `\n`, or a terminal's colour. Each ends in a letter, but a word can follow. */
const ESCAPE = String.raw`\\[nrt]|\[[\d;]{1,12}m`;
const START = `(?<=^|[^A-Za-z0-9›•]|${ESCAPE})`;
const WORD_START = `(?<=^|[^A-Za-z0-9›•_-]|${ESCAPE})`;

const VENDOR_KEYS = [
  /sk-[\w-]{20,}/, // OpenAI, Anthropic, OpenRouter, DeepSeek
  /(?:xai-|gsk_|pplx-|hf_|r8_|npm_)[A-Za-z0-9]{30,}/,
  /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}/,
  /(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16,}/,
  /AIza[\w-]{30,}|(?:ya29\.|GOCSPX-)[\w-]{20,}/,
  /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/,
  /pypi-AgE[\w-]{30,}/,
];
const DOTTED_TOKENS = [
  /eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}/, // JWT
  /[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}/, // Discord
];
const VENDOR_KEY = new RegExp(`${START}(?:${anyOf(VENDOR_KEYS)})`, 'g');
const DOTTED_TOKEN = new RegExp(`${WORD_START}(?:${anyOf(DOTTED_TOKENS)})`, 'g');
const PLAIN_WORDS = /^sk(?:-[a-z]{1,15}|-\d{1,8})+$/;

/** In these, the first group stays and the second is the secret. */
const ANNOUNCED = [
  /(discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks\/\d{1,20}\/)([\w-]{20,})/g,
  /(hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}\/)(\w{16,})/g,
  /(:\/\/[\w.%+-]{0,100}:)([\w.%+=~!^-]+)(?=@)/g,
];

const VALUE = String.raw`([\w+/=.@!#%^-]{8,512})(?![\w+/=.@!#%^‹•(-])`;
const QUOTE = String.raw`(?:\\?["'])?`;
const NAME =
  '(?:secret|token|passw(?:or)?d|passphrase|(?:api|access|secret|private|auth)[_-]?key|_auth)';
const ASSIGNED = String.raw`${NAME}${QUOTE}[ \t]{0,20}(?:=>|:=|[:=])[ \t]{0,20}${QUOTE}`;
const SCHEME = String.raw`\b(?:bearer|basic) |authorization: (?:bot|token) `;
const ASSIGNMENT = new RegExp(`(${ASSIGNED}|${SCHEME})${VALUE}`, 'gi');
/** As in a file of settings, and unlike an argument of a command. */
const OPENS_LINE = /(?<!\\)\n[ \t+-]*(?:(?:export|const|let|var) )?["']?[\w.-]*$/;
const AUTHORIZATION = /(?:^|["'\n>])[ \t]?(?:proxy-)?authorization["']?: ["']?\w+ $/i;
const LOOK_BACK = 80;

/** It may have been cut before its end. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]*?(?=-----|$)/g;
const KEY_LINE = /(?<=\\[nr]|[^\w+/=\\›•])[A-Za-z0-9+/]{16,}={0,2}/g;
const FULL_KEY_LINE = 40;
/** Between two lines of a key: a line end, an indent, perhaps quotes. */
const MAX_KEY_GAP = 20;

/** The text without the secrets whose shape is known. Masking it again changes nothing. */
export function masked(text: string): string {
  const withoutKeys = text
    .replace(PRIVATE_KEY, maskKeyLines)
    .replace(DOTTED_TOKEN, MASK)
    .replace(VENDOR_KEY, (key) => (PLAIN_WORDS.test(key) ? key : MASK));
  return ANNOUNCED.reduce(
    (rest, pattern) =>
      rest.replace(pattern, (_, lead: string, secret: string) => lead + maskFor(secret)),
    withoutKeys,
  ).replace(ASSIGNMENT, maskAssignment);
}

/** Line by line, so that a command between the key's first and last lines stays in sight. */
function maskKeyLines(block: string): string {
  let endOfFullLine = -Infinity;
  return block.replace(KEY_LINE, (line, at: number) => {
    const isFull = line.length >= FULL_KEY_LINE;
    if (!isBase64(line) || (!isFull && at - endOfFullLine > MAX_KEY_GAP)) {
      return line;
    }
    endOfFullLine = isFull ? at + line.length : -Infinity;
    return MASK;
  });
}

function maskAssignment(
  all: string,
  lead: string,
  value: string,
  at: number,
  text: string,
): string {
  const before = (at < LOOK_BACK ? '\n' : '') + text.slice(Math.max(0, at - LOOK_BACK), at);
  const after = text.slice(at + all.length, at + all.length + 3);
  if (AUTHORIZATION.test(before + lead)) {
    return value.includes('/') && !isBase64(value) ? all : lead + MASK;
  }
  // After a space it could be any argument, such as the folder in `rm -r token: backup2024`.
  const isBound = !/\s/.test(lead) || /^\\?["'][,;}]/.test(after) || OPENS_LINE.test(before);
  const isAssigned = isBound && /[:=]/.test(lead);
  return mayBeSecret(value, lead) && (isAssigned || isRandom(value)) ? lead + MASK : all;
}

/** Code assigns names and expressions to such variables too, and those have to stay readable. */
function mayBeSecret(value: string, lead: string): boolean {
  if (value.includes('/')) {
    return value.length >= 24 && isBase64(value);
  }
  if (/^[A-Za-z_]\w{0,19}(?:\.[A-Za-z_]\w{0,29})+$|^[.=-]/.test(value)) {
    return false;
  }
  const isLiteral = /["']$|^[A-Z_]+=$/.test(lead);
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  return isMixed || (isLiteral && value.length >= 12);
}

function isRandom(value: string): boolean {
  const changes = value.match(/[a-z]\d|\d[a-z]/gi) ?? [];
  return value.length >= 16 && changes.length >= 3;
}

/** A path has the same alphabet, but more slashes and fewer capitals. */
function isBase64(word: string): boolean {
  const share = (pattern: RegExp): number => (word.match(pattern)?.length ?? 0) / word.length;
  return /^[A-Za-z0-9+/=]+$/.test(word) && share(/[A-Z]/g) >= 1 / 8 && share(/\//g) <= 1 / 8;
}

function maskFor(secret: string): string {
  return secret.length < MASK.length ? SHORT_MASK.repeat(secret.length) : MASK;
}

function anyOf(patterns: RegExp[]): string {
  return patterns.map(({ source }) => source).join('|');
}
