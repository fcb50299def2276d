import type { Self } from '../gateway/contract';

/** One of the room's bots, by all that it can be called. */
export interface Addressee extends Pick<Self, 'userId' | 'username' | 'roleId'> {
  /** In the setting. */
  name: string;
}

interface Mention {
  start: number;
  end: number;
  /** Absent if it is of somebody else. */
  bot?: Addressee;
  /** Absent for a plain `@name`. */
  id?: string;
  isRole?: boolean;
}

/** Code comes first, since nobody is mentioned in it. An address or a path has no mention either. */
const CODE_OR_MENTION =
  /(`+)[^]*?\1|<@([!&]?)(\d+)>|(?<![\p{L}\p{N}_/])@(?:(?:everyone|here)\b)?/gu;
const MORE_OF_A_NAME = /^(?:\\?_|[\p{L}\p{N}/]|[-.][\p{L}\p{N}])/u;
const SEPARATORS = /^[\s,:]*/;

/** The names of the bots that the text mentions. */
export function botsNamedIn(text: string, bots: Addressee[]): string[] {
  return namesOf(mentionsIn(text, bots));
}

/** The same for a person, who has Discord's own mentions: a plain `@name` counts only at the start. */
export function botsCalledIn(text: string, bots: Addressee[]): string[] {
  const start = text.length - text.trimStart().length;
  const calls = mentionsIn(text, bots).filter((each) => each.id ?? each.start === start);
  return namesOf(calls);
}

/** Whether it mentions a user or a role that is none of the bots, or everybody. */
export function mentionsOthers(text: string, bots: Addressee[]): boolean {
  return mentionsIn(text, bots).some(({ bot }) => !bot);
}

/** The text with a name in place of each id. `people` has the names of others by their ids. */
export function readable(text: string, bots: Addressee[], people: Map<string, string>): string {
  let result = text;
  for (const { start, end, bot, id, isRole } of mentionsIn(text, bots).reverse()) {
    if (id !== undefined) {
      const name = bot?.name ?? people.get(id) ?? (isRole ? 'role' : 'someone');
      result = `${result.slice(0, start)}@${name}${result.slice(end)}`;
    }
  }
  return result;
}

/**
 * The text without what only addresses it: the bots that it opens with, and the mentions of the
 * one that reads it. Another bot further on is part of what is said, as in "ask @bob".
 */
export function unaddressed(text: string, bots: Addressee[], reader: string): string {
  let kept = '';
  let position = 0;
  for (const { start, end, bot, id } of mentionsIn(text, bots)) {
    kept += text.slice(position, start);
    const isOpening = bot !== undefined && kept.replace(SEPARATORS, '') === '';
    if (isOpening) {
      kept = '';
      position = end + (SEPARATORS.exec(text.slice(end))?.[0].length ?? 0);
    } else if (bot?.name === reader && id !== undefined) {
      kept = kept.replace(/ $/, '');
      position = end;
    } else {
      position = start;
    }
  }
  return (kept + text.slice(position)).trim();
}

function namesOf(mentions: Mention[]): string[] {
  return [...new Set(mentions.flatMap(({ bot }) => bot?.name ?? []))];
}

function mentionsIn(text: string, bots: Addressee[]): Mention[] {
  return [...text.matchAll(CODE_OR_MENTION)].flatMap(({ 0: whole, 2: sigil, 3: id, index }) => {
    if (id === undefined) {
      const isToAll = whole === '@everyone' || whole === '@here';
      const toAll = isToAll ? [{ start: index, end: index + whole.length }] : [];
      return whole === '@' ? plainMention(text, index, bots) : toAll;
    }
    const isRole = sigil === '&';
    const bot = bots.find(({ userId, roleId }) => (isRole ? roleId : userId) === id);
    return [{ start: index, end: index + whole.length, bot, id, isRole }];
  });
}

/** The longest name wins, so that "@Claude Code" is not taken for "@Claude". */
function plainMention(text: string, start: number, bots: Addressee[]): Mention[] {
  return bots
    .flatMap((bot) => spellingsOf(bot).map((name) => ({ bot, name })))
    .map(({ bot, name }) => ({ bot, name, end: start + 1 + name.length }))
    .filter(({ name, end }) => text.slice(start + 1, end).toLowerCase() === name.toLowerCase())
    .filter(({ end }) => !MORE_OF_A_NAME.test(text.slice(end)))
    .sort((a, b) => b.end - a.end)
    .slice(0, 1)
    .map(({ bot, end }) => ({ start, end, bot }));
}

/** A bot that escapes its Markdown writes `@my\_bot`. */
function spellingsOf({ name, username }: Addressee): string[] {
  return [name, username].flatMap((each) => [each, each.replaceAll('_', '\\_')]);
}
