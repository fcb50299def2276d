/**
 * A model of how Discord's client reads a message, after the rules that open-source parsers use
 * for it. As there, the first rule that matches wins, and a mark may close anywhere.
 */
export interface Shown {
  /** What a reader sees. */
  text: string;
  /** Each rule that took effect, outer ones first. */
  found: { rule: string; text: string }[];
}

interface Rule {
  rule: string;
  pattern: RegExp;
  opensLine?: boolean;
  isLiteral?: boolean;
}

const RULES: Rule[] = [
  { rule: 'block', pattern: /^```(?:[\w+#.-]+?\n)?\n*([^\n][^]*?)\n*```/, isLiteral: true },
  { rule: 'quote', pattern: /^ *>>> ([^]*)/, opensLine: true },
  { rule: 'quote', pattern: /^ *> ([^\n]*)/, opensLine: true },
  { rule: 'heading', pattern: /^ *#{1,3} +([^\n]+)/, opensLine: true },
  { rule: 'subtext', pattern: /^ *-# +([^\n]+)/, opensLine: true },
  { rule: 'list', pattern: /^ *(?:[*-]|\d+\.) +([^\n]+)/, opensLine: true },
  { rule: 'escape', pattern: /^\\([^0-9A-Za-z\s])/, isLiteral: true },
  { rule: 'address', pattern: /^<(https?:\/\/[^\s>]+)>/, isLiteral: true },
  { rule: 'bare address', pattern: /^(https?:\/\/[^\s<]+[^<.,:;"')\]\s])/, isLiteral: true },
  { rule: 'masked link', pattern: /^\[([^\]]*)\]\(\s*<?https?:[^)]*\)/ },
  { rule: 'user', pattern: /^(<@!?\d+>)/, isLiteral: true },
  { rule: 'widget', pattern: /^(<(?:@&|#|t:|a?:\w+:|\/\w+:)\d+(?::\w)?>)/, isLiteral: true },
  { rule: 'everyone', pattern: /^(@everyone|@here)/, isLiteral: true },
  { rule: 'shortcode', pattern: /^(:[\w+-]{1,40}:)/, isLiteral: true },
  { rule: 'bold', pattern: /^\*\*((?:\\[^]|[^\\])+?)\*\*(?!\*)/ },
  { rule: 'underline', pattern: /^__((?:\\[^]|[^\\])+?)__(?!_)/ },
  { rule: 'italic', pattern: /^_((?:__|\\[^]|[^\\_])+?)_\b/ },
  { rule: 'italic', pattern: /^\*(?=\S)((?:\*\*|\\[^]|[^*\\])+?)(?<!\s)\*(?!\*)/ },
  { rule: 'struck', pattern: /^~~([^]+?)~~(?!_)/ },
  { rule: 'spoiler', pattern: /^\|\|([^]+?)\|\|/ },
  { rule: 'code', pattern: /^`` ?([^]*?[^`]) ?``(?!`)/, isLiteral: true },
  { rule: 'code', pattern: /^`([^]*?[^`])`(?!`)/, isLiteral: true },
];

export function asShown(content: string): Shown {
  const shown: Shown = { text: '', found: [] };
  for (let at = 0; at < content.length;) {
    const rest = content.slice(at);
    const isLineStart = at === 0 || content[at - 1] === '\n';
    const rule = RULES.find((each) => (isLineStart || !each.opensLine) && each.pattern.test(rest));
    const [all, inner = all] = rule?.pattern.exec(rest) ?? [content[at]];
    const within = !rule || rule.isLiteral ? { text: inner, found: [] } : asShown(inner);
    if (rule && rule.rule !== 'escape') {
      shown.found.push({ rule: rule.rule, text: within.text }, ...within.found);
    }
    shown.text += within.text.replaceAll('\u200b', '');
    at += all.length;
  }
  return shown;
}

export function rulesIn(content: string): string[] {
  return asShown(content).found.map(({ rule }) => rule);
}

export function textsOf(rule: string, content: string): string[] {
  return asShown(content).found.flatMap((each) => (each.rule === rule ? [each.text] : []));
}
