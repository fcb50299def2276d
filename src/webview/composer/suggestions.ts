import { nameAttachment } from '../../ledger/folds/attachment-name';
import type { AgentCommand } from '../../room/views';
import type { Mention, Prompt } from '../protocol/writing';
import { ATTACHMENT_ICONS } from '../rows/attachments';
import { draftOf } from '../state/draft';
import { ask } from '../state/host';
import { attempt } from '../state/panel';
import { insertText } from './insert-text';
import { matching } from './matching';
import type { Option } from './option-list';
import { insertPrompt, promptOption } from './prompts';
import type { Trigger } from './syntax';

export interface Suggestion extends Option {
  /** Puts the suggestion in place of the word that asked for it. */
  apply: (box: HTMLTextAreaElement, word: Trigger) => void;
}

export interface Sources {
  scope: string;
  folder: string;
  commands: AgentCommand[];
  /** Whether the conversation runs on this machine, whose files can then be mentioned. */
  isLocal: boolean;
}

export async function suggest(
  { sign, query }: Pick<Trigger, 'sign' | 'query'>,
  { scope, folder, commands, isLocal }: Sources,
): Promise<Suggestion[]> {
  if (sign === '@') {
    const mentions = isLocal ? await ask({ type: 'findMentions', scope, query }) : [];
    return mentions.map((mention) => fromMention(mention, scope, folder));
  }
  const { prompts } = await ask({ type: 'listPrompts', scope });
  const all = [
    ...commands.map((each) => ({ name: each.name, text: '', suggestion: fromCommand(each) })),
    ...prompts.map((each) => ({ ...each, suggestion: fromPrompt(each, scope) })),
  ];
  return matching(query, all, (each) => each).map((each) => each.suggestion);
}

function fromMention(mention: Mention, scope: string, folder: string): Suggestion {
  const { label, detail, attachment } = mention;
  // The name keeps the sentence whole. With its `@`, some agents would read the file past the gate.
  const text = attachment.kind === 'problems' ? '' : `${nameAttachment(attachment, folder)} `;
  return {
    icon: ATTACHMENT_ICONS[attachment.kind],
    label,
    detail,
    apply(box, word) {
      insertText(box, text, word);
      draftOf(scope).attach(attachment);
    },
  };
}

function fromCommand({ name, description, hint }: AgentCommand): Suggestion {
  return {
    icon: 'symbol-event',
    label: `/${name}`,
    detail: hint ? `${hint} · ${description}` : description,
    apply: (box, word) => insertText(box, `/${name} `, word),
  };
}

function fromPrompt(prompt: Prompt, scope: string): Suggestion {
  return {
    ...promptOption(prompt),
    apply: (box, word) => attempt(insertPrompt(box, scope, prompt, word)),
  };
}
