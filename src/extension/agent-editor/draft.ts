import type { AgentDetails } from '../../ledger/agent';
import type { Draft } from '../../webview/protocol/agent-editor';
import { withFolder } from '../../webview/shared/agent-draft';

const LIBRARY = 'library:';

/** With an empty name, the draft takes that of its folder. */
export function draftOf(details: AgentDetails, folder: string): Draft {
  const { startupPrompt } = details;
  const draft: Draft = {
    name: details.name,
    isNameOwn: true,
    avatar: details.avatar ?? '',
    folder,
    hasWorktree: false,
    branch: '',
    type: details.type,
    command: details.command ?? '',
    persona: details.persona ?? '',
    activation: details.activation ?? 'passive',
    description: details.description ?? '',
    capabilities: details.capabilities?.join(', ') ?? '',
    cost: details.cost ?? 'medium',
    startup:
      startupPrompt?.kind === 'library'
        ? libraryChoice(startupPrompt.prompt)
        : (startupPrompt?.kind ?? 'none'),
    startupText: startupPrompt?.kind === 'custom' ? startupPrompt.text : '',
    options: details.options ?? '',
  };
  return withFolder(draft, folder);
}

/** As typed: `checkedDetails` tidies them, and drops what does not apply to the type. */
export function detailsOf(draft: Draft, folder: string): AgentDetails {
  const { name, type, avatar, command, persona, activation, description, cost, options } = draft;
  return {
    name,
    type,
    avatar,
    folder,
    command,
    persona,
    activation,
    description,
    cost,
    options,
    capabilities: capabilitiesOf(draft),
    startupPrompt: startupPromptOf(draft),
  };
}

export function capabilitiesOf({ capabilities }: Draft): string[] {
  return capabilities.split(',');
}

export function startupPromptOf({ startup, startupText }: Draft): AgentDetails['startupPrompt'] {
  if (startup.startsWith(LIBRARY)) {
    return { kind: 'library', prompt: startup.slice(LIBRARY.length) };
  }
  return startup === 'custom' ? { kind: 'custom', text: startupText } : undefined;
}

export function libraryChoice(reference: string): string {
  return LIBRARY + reference;
}
