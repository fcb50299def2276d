// Agents read far more links than they make, so a link counts only with a sign that it is their own.
import type { Call } from '../../ledger/call';

const LINK =
  /https:\/\/[a-z\d][a-z\d.-]*(:\d{1,5})?\/[a-z\d][\w.-]*\/(?!\.\.?\/)[\w.-]+\/pull\/[1-9]\d{0,9}(?![a-z\d])/gi;

/** Where a program's name can stand in a shell line, which leaves out `grep "gh pr create"`. */
const COMMAND_START = String.raw`(^|[;&|(]|\b(then|do)\s| -l?c ['"])[ \t]*(\w+=\S* +)*([\w./:\\-]*[/\\])?`;
const OPENING_PROGRAM = String.raw`gh(\.exe)? +((-R|--repo)[ =]\S+ +)?pr +(create|new)|hub +pull-request`;
const OPENING_COMMAND = new RegExp(String.raw`${COMMAND_START}(${OPENING_PROGRAM})\b`, 'm');
const OPENING_TOOL = /(create|open)[_-]?(pull[_-]?request|pr)$/i;

const SPEAKER = String.raw`(^\W*|[.!:,;—] +|\b(I|I['’]ve|I have|and) )((also|just|now|successfully) )?`;
const OPENED = '(opened|created|raised|submitted)';
const NOUN = '(PR|pull request)';
/** "I opened a draft PR" or "The PR is up", but not "Sam opened a PR" or "a PR opened by Sam". */
const CLAIM = new RegExp(
  [
    String.raw`${SPEAKER}${OPENED}:? ((a|the|new|draft) )*(\[?${NOUN}\b|\[|<?$)`,
    String.raw`${SPEAKER}((the|your|draft) )*${NOUN}( #\d+)? ((has been )?${OPENED}|is (up|ready))\b(?! by\b)`,
  ].join('|'),
  'i',
);
/** How far ahead of its link a claim may stand. */
const CLAIM_REACH = 200;

/** The links to pull requests in a text, each once and in its one spelling. */
export function linksIn(text: string): string[] {
  return [...new Set(matchesIn(text).map(([link]) => normalised(link)))];
}

/** What a call that opens pull requests has answered with. Links that it was given are older. */
export function linksOpenedBy(call: Call, output: string): string[] {
  const input = inputOfOpening(call);
  if (input === undefined) {
    return [];
  }
  const given = linksIn(input);
  return linksIn(output).filter((link) => !given.includes(link));
}

/** The links that a reply presents as the agent's own work. One claim covers one link. */
export function linksClaimedIn(reply: string): string[] {
  const claimed = new Set<string>();
  let start = 0;
  for (const { 0: link, index } of matchesIn(reply)) {
    if (CLAIM.test(leadIn(reply.slice(Math.max(start, index - CLAIM_REACH), index)))) {
      claimed.add(normalised(link));
    }
    start = index + link.length;
  }
  return [...claimed];
}

function matchesIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(LINK)].filter(([link]) => URL.canParse(link));
}

function inputOfOpening(call: Call): string | undefined {
  if (call.kind === 'shell' && OPENING_COMMAND.test(call.command)) {
    return call.command;
  }
  return call.kind === 'other' && OPENING_TOOL.test(call.name) ? call.input : undefined;
}

/** The sentence that a link stands in or follows, without emphasis. */
function leadIn(before: string): string {
  const sentences = before.replace(/[*_`]/g, '').split(/\n|(?<=[.!?]) /);
  const last = sentences.findLastIndex((sentence) => /\p{L}/u.test(sentence));
  return sentences.slice(last).join(' ').replace(/\s+/g, ' ');
}

/** Hosts, owners and repositories are the same in any case. */
function normalised(link: string): string {
  return new URL(link.toLowerCase()).href.replace('//www.github.com/', '//github.com/');
}
