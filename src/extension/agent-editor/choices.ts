import { SHELL_TYPE } from '../../ledger/shell-type';
import { findPrompt, type Prompt } from '../../room/prompts/setting';
import { agentTypes } from '../../room/settings';
import type { Choice, FormState, Review } from '../../webview/protocol/agent-editor';
import { readPersonas } from '../personas/library';
import { readLibrary } from '../prompts/library';
import type { FolderRoom } from '../rooms/folder-room';
import { libraryChoice, startupPromptOf } from './draft';

/** What each list offers. The draft's own value is always among them, even if it is gone. */
export function choicesFor(room: FolderRoom, { purpose, draft }: FormState): Review['choices'] {
  const types = agentTypes(room.settings).map(({ type, title }) => ({ value: type, label: title }));
  // A fork is there to go on with a conversation.
  const shell = purpose.kind === 'fork' ? [] : [{ value: SHELL_TYPE, label: 'Shell' }];
  const personas = readPersonas().personas.map(({ name }) => ({ value: name, label: name }));
  const startup = startupPromptOf(draft);
  const prompts = promptChoices(startup?.kind === 'library' ? startup.prompt : undefined);
  return {
    type: including(draft.type, [...types, ...shell]),
    persona: including(draft.persona, [{ value: '', label: 'None' }, ...personas]),
    startup: including(
      draft.startup,
      [{ value: 'none', label: 'None' }, ...prompts, { value: 'custom', label: 'Custom' }],
      'A saved prompt',
    ),
  };
}

/** The chosen one keeps its reference, which is its name if it has only since been given an id. */
function promptChoices(chosen: string | undefined): Choice[] {
  const { prompts } = readLibrary();
  const referenceTo = (prompt: Prompt): string =>
    chosen !== undefined && findPrompt(prompts, chosen) === prompt
      ? chosen
      : (prompt.id ?? prompt.name);
  return prompts
    .filter((prompt) => findPrompt(prompts, referenceTo(prompt)) === prompt)
    .map((prompt) => ({ value: libraryChoice(referenceTo(prompt)), label: prompt.name }));
}

function including(value: string, choices: Choice[], name = value): Choice[] {
  return choices.some((choice) => choice.value === value)
    ? choices
    : [...choices, { value, label: `${name} (no longer exists)` }];
}
