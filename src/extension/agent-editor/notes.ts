import { messageOf } from '../../common/errors';
import { SHELL_TYPE } from '../../ledger/shell-type';
import { findPrompt } from '../../room/prompts/setting';
import { unknownVariablesIn, usesVariable, VARIABLES } from '../../room/prompts/variables';
import { findAgentType } from '../../room/settings';
import { avatarOf, existingFolder, line, tagsOf } from '../../room/team/details';
import { checkLaunchOptions, launchOptionsHint } from '../../room/team/launch-options';
import type { Draft, Note, Review } from '../../webview/protocol/agent-editor';
import { personaNamed } from '../personas/library';
import { readLibrary } from '../prompts/library';
import type { FolderRoom } from '../rooms/folder-room';
import { capabilitiesOf, startupPromptOf } from './draft';
import { absoluteFolder } from './folders';

const EXCERPT_LENGTH = 240;
const STARTUP_VARIABLES = Object.keys(VARIABLES).filter((name) => name !== 'clipboard');

/** What there is to say of each field. The checks are the room's own. */
export function notesOn(room: FolderRoom, draft: Draft): Review['notes'] {
  const forAll = {
    name: missing(draft.name, 'Give the agent a name.') ?? faultOf(() => line('name', draft.name)),
    avatar: faultOf(() => avatarOf(draft.avatar)),
    folder: missing(draft.folder, 'Choose a folder.') ?? folderNote(room, draft.folder),
    branch: draft.hasWorktree ? missing(draft.branch, 'Name the new branch.') : undefined,
    description: faultOf(() => line('description', draft.description)),
    capabilities: faultOf(() => tagsOf(capabilitiesOf(draft))),
  };
  if (draft.type === SHELL_TYPE) {
    return forAll;
  }
  return {
    ...forAll,
    type: faultOf(() => findAgentType(room.settings, draft.type)),
    persona: personaNote(draft.persona),
    startup: startupNote(draft),
    options: optionsNote(draft),
  };
}

function folderNote(room: FolderRoom, written: string): Note | undefined {
  const folder = absoluteFolder(room, written);
  const fault = faultOf(() => existingFolder(folder));
  return fault ?? (folder === written ? undefined : { level: 'hint', text: folder });
}

function personaNote(name: string): Note | undefined {
  if (name === '') {
    return undefined;
  }
  const persona = personaNamed(name);
  return persona
    ? excerptOf(persona.instructions)
    : { level: 'fault', text: `The persona “${name}” no longer exists. Choose another, or None.` };
}

function startupNote(draft: Draft): Note | undefined {
  const startup = startupPromptOf(draft);
  if (!startup) {
    return undefined;
  }
  if (startup.kind === 'custom') {
    return variableWarning(startup.text);
  }
  const text = findPrompt(readLibrary().prompts, startup.prompt)?.text;
  if (text === undefined) {
    return { level: 'warning', text: 'This prompt has left your library, so nothing is sent.' };
  }
  return variableWarning(text) ?? excerptOf(text);
}

function variableWarning(prompt: string): Note | undefined {
  const unknown = [...new Set(unknownVariablesIn(prompt).map(({ name }) => `{{${name}}}`))];
  const warnings = [
    usesVariable(prompt, 'clipboard') &&
      '{{clipboard}} is left empty, since a startup prompt is sent without your choosing it.',
    unknown.length > 0 &&
      `Not a variable, and sent as typed: ${unknown.join(', ')}. ` +
        `The variables are ${STARTUP_VARIABLES.join(', ')}.`,
  ].filter(Boolean);
  return warnings.length > 0 ? { level: 'warning', text: warnings.join(' ') } : undefined;
}

function optionsNote({ type, options }: Draft): Note {
  const fault = faultOf(() => checkLaunchOptions(type, options));
  return fault ?? { level: 'hint', text: launchOptionsHint(type) };
}

function excerptOf(text: string): Note {
  const excerpt = text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;
  return { level: 'hint', text: excerpt };
}

function missing(value: string, text: string): Note | undefined {
  return value.trim() === '' ? { level: 'fault', text } : undefined;
}

function faultOf(check: () => unknown): Note | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    return { level: 'fault', text: messageOf(error) };
  }
}
