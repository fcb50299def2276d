import { counted } from '../../common/counted';
import { oneLine } from '../../common/text';
import { shortHash } from '../story/layout';
import type { Target } from './commands';
import type { Ending, ErasedFile, ErasedRecord, ErasureView, SharedReach } from './views';

const MOST_NAMED = 5;

/** By the start of the artifact's name. */
const THINGS: Record<string, string> = {
  turn: 'message',
  text: 'passage of a reply',
  call: 'tool call',
  shell: 'command',
  scope: 'title',
  past: 'copied row',
  mail: 'message between agents',
  image: 'image',
  rule: 'rule',
  watch: 'command of a watch',
  note: 'note',
  inbox: 'note on a draft',
};

const ENDINGS: Record<Ending['kind'], (count: number) => string> = {
  message: (count) => `It drops ${counted(count, 'queued message')}.`,
  shell: (count) => `It ends ${counted(count, '"!" command')}, whose output no agent gets.`,
  rule: (count) => `It revokes ${counted(count, 'remembered rule')}.`,
  watch: (count) => `It cancels ${count === 1 ? 'a watch' : `${count} watches`}.`,
};

export const OUT_OF_REACH =
  'Quipu cannot reach the agents’ own session files or their vendors’ servers, exports, backups, ' +
  'git, tie-offs or the files in your folder. If it is a secret, replace it as well.';

export function isEmpty({ records, setAside }: ErasureView): boolean {
  return records.length === 0 && setAside === 0;
}

/** What the owner agrees to, as paragraphs. */
export function consequencesOf(view: ErasureView, target?: Target): string[] {
  const { records, files, endings, setAside, sharing } = view;
  const whole = target && 'conversation' in target ? target : undefined;
  const conversations = view.conversations.filter(({ scope }) => scope !== whole?.conversation);
  const kinds = [...new Set(endings)];
  const paragraphs = [
    tally(records, whole ? 'It takes' : 'It is in'),
    whole && aboutWhole(view, whole),
    conversations.length > 0 && aboutConversations(conversations),
    files.length > 0 && aboutFiles(files),
    kinds.map((kind) => ENDINGS[kind](endings.filter((each) => each === kind).length)).join(' '),
    setAside > 0 && `It deletes ${counted(setAside, 'damaged file')} that recovery had set aside.`,
    sharing && records.length > 0 && aboutSharing(sharing),
    ...leftoversOf(view),
  ];
  return paragraphs.filter((each): each is string => Boolean(each));
}

/** Where the text stays although Quipu knows of it. */
export function leftoversOf({ files, kept }: ErasureView): string[] {
  const holding = files.filter(({ isStillThere }) => isStillThere).map(({ path }) => path);
  const onDisk =
    `It is still on disk, in ${listOf(holding)}. Take it out yourself: when an agent reads or ` +
    'edits such a file, the ledger has it again.';
  const inRecords = [...new Set(kept.map(({ reason }) => reason))].map((reason) => {
    const records = kept.filter((each) => each.reason === reason);
    const names = records.map(({ hash, verb }) => `${shortHash(hash)} (${verb})`);
    return `It stays in ${listOf(names)}. ${reason}`;
  });
  return holding.length > 0 ? [onDisk, ...inRecords] : inRecords;
}

/** By what the owner sees as one thing, which may be several records. */
function tally(records: ErasedRecord[], opening: string): string {
  const counts = new Map<string, number>();
  for (const artifact of new Set(records.map((each) => each.artifact))) {
    const thing = THINGS[artifact.slice(0, artifact.indexOf(':'))];
    if (thing) {
      counts.set(thing, (counts.get(thing) ?? 0) + 1);
    }
  }
  const parts = [...counts].map(([thing, count]) =>
    thing.replace(/^(\w+(?= (of|between|on) )|.+)/, (noun) => counted(count, noun)),
  );
  return parts.length > 0 ? `${opening} ${parts.join(', ')}.` : '';
}

function aboutWhole(
  { conversations }: ErasureView,
  { conversation, withEdits }: Extract<Target, { conversation: string }>,
): string {
  const isBusy = conversations.some((each) => each.scope === conversation && each.isBusy);
  const sentences = [
    isBusy && 'The turn that is running is stopped.',
    'The conversation is archived. Its times and outcomes stay, as do the paths that its calls named.',
    !withEdits && 'The lines that it wrote stay in the histories of their files.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function aboutConversations(conversations: ErasureView['conversations']): string {
  const titles = conversations.map(({ title = 'New conversation' }) => `"${oneLine(title)}"`);
  const stop = conversations.some(({ isBusy }) => isBusy)
    ? ' A turn that is running there is stopped, with its requests and its queue.'
    : '';
  return `In ${listOf(titles)}, the agent goes on in a new session, primed from what is left.${stop}`;
}

function aboutFiles(files: ErasedFile[]): string {
  const contested = files.filter(({ hasConflict }) => hasConflict).map(({ path }) => path);
  const conflicts =
    contested.length > 0
      ? ` The open conflict in ${listOf(contested)} ends, and the draft that is not on disk is lost.`
      : '';
  return (
    `The history of ${listOf(files.map(({ path }) => path))} begins anew, so earlier edits can no ` +
    `longer be undone or traced. Nothing changes on disk.${conflicts}`
  );
}

function aboutSharing(reach: SharedReach): string {
  if (reach.hasLeft) {
    return 'This room is no longer shared, so the database and the members keep what they have.';
  }
  const when = reach.isAdmitted ? 'when it next syncs' : 'once this machine is admitted';
  const sentences = [
    `It is also erased in the shared database, and on each member's machine ${when}.`,
    ...aboutMembersRecords(reach),
    'PostgreSQL keeps old rows until it vacuums, and in its write-ahead log and backups.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function aboutMembersRecords({ ofMembers, ofHosts, isOwner }: SharedReach): (string | false)[] {
  const theirs = (count: number): string => `${counted(count, 'record')} of other members`;
  if (isOwner) {
    return [
      ofMembers > 0 &&
        `All the words go from ${theirs(ofMembers)}, which may stop a turn on their machines.`,
    ];
  }
  const staying = ofMembers - ofHosts;
  return [
    ofHosts > 0 &&
      'Your message also goes from the member’s conversation, which may stop a turn on their machine.',
    staying > 0 &&
      `${theirs(staying)} will be erased on this machine only: ask their authors or an owner.`,
  ];
}

function listOf(names: string[]): string {
  const more = names.length - MOST_NAMED;
  const shown = more > 0 ? [...names.slice(0, MOST_NAMED), `${more} more`] : names;
  return new Intl.ListFormat('en-GB').format(shown);
}
