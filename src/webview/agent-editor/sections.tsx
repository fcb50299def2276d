import type { ReactNode } from 'react';
import { Button, IconButton } from '../components/controls';
import type { Draft, Review } from '../protocol/agent-editor';
import { withFolder } from '../shared/agent-draft';
import { List, TextArea, TextInput } from './fields';
import { change, post, set } from './host';

interface Props {
  draft: Draft;
  review: Review;
}

const ACTIVATIONS = [
  { value: 'passive', label: 'Passive' },
  { value: 'active', label: 'Active' },
] as const;

const ACTIVATION_HINTS = {
  passive: 'Starts when selected or written to.',
  active: 'Starts whenever this workspace is opened.',
};

const COSTS = [
  { value: 'low', label: 'Low' },
  { value: 'medium', label: 'Medium' },
  { value: 'high', label: 'High' },
] as const;

export function Identity({ draft, review: { notes } }: Props): ReactNode {
  return (
    <>
      <div className="pair">
        <TextInput
          label="Name"
          value={draft.name}
          note={notes.name}
          isRequired
          takesFocus
          onChange={(name) => set({ name, isNameOwn: true })}
        />
        <TextInput
          label="Avatar"
          value={draft.avatar}
          note={notes.avatar}
          placeholder="An emoji, or up to two letters"
          onChange={(avatar) => set({ avatar })}
        />
      </div>
      <TextInput
        label="Folder"
        value={draft.folder}
        note={notes.folder}
        isRequired
        action={<Button onClick={() => post({ type: 'browse' })}>Browse...</Button>}
        onChange={(folder) => change((latest) => withFolder(latest, folder))}
      />
    </>
  );
}

export function Worktree({ draft, review: { notes } }: Props): ReactNode {
  return (
    <>
      <label className="check">
        <input
          type="checkbox"
          checked={draft.hasWorktree}
          onChange={(event) => set({ hasWorktree: event.target.checked })}
        />
        Work in a new git worktree
      </label>
      {draft.hasWorktree && (
        <TextInput
          label="New branch"
          value={draft.branch}
          note={notes.branch}
          hint="Checked out beside the folder’s repository. Uncommitted changes stay behind."
          isCode
          isRequired
          onChange={(branch) => set({ branch })}
        />
      )}
    </>
  );
}

export function Launch({ draft, review }: Props): ReactNode {
  return (
    <section>
      <h2>How it runs</h2>
      <div className="pair">
        <List
          label="Type"
          value={draft.type}
          choices={review.choices.type}
          note={review.notes.type}
          onChange={(type) => set({ type })}
        />
        <List
          label="Activation"
          value={draft.activation}
          choices={ACTIVATIONS}
          hint={ACTIVATION_HINTS[draft.activation]}
          onChange={(activation) => set({ activation })}
        />
      </div>
      {draft.type === 'shell' ? (
        <TextInput
          label="Shell command"
          value={draft.command}
          hint="Runs when its terminal opens. Leave it empty for a plain shell."
          isCode
          onChange={(command) => set({ command })}
        />
      ) : (
        <Briefing draft={draft} review={review} />
      )}
    </section>
  );
}

export function Profile({ draft, review: { notes } }: Props): ReactNode {
  return (
    <section>
      <h2>What other agents see</h2>
      <TextInput
        label="Description"
        value={draft.description}
        note={notes.description}
        placeholder="One line on what it is for"
        onChange={(description) => set({ description })}
      />
      <div className="pair">
        <TextInput
          label="Capabilities"
          value={draft.capabilities}
          note={notes.capabilities}
          hint="Tags to find it by, separated by commas."
          onChange={(capabilities) => set({ capabilities })}
        />
        <List
          label="Cost tier"
          value={draft.cost}
          choices={COSTS}
          hint="Cheaper agents are suggested first."
          onChange={(cost) => set({ cost })}
        />
      </div>
    </section>
  );
}

function Briefing({ draft, review: { choices, notes } }: Props): ReactNode {
  const isCustom = draft.startup === 'custom';
  return (
    <>
      <List
        label="Persona"
        value={draft.persona}
        choices={choices.persona}
        note={notes.persona}
        hint="Standing instructions on how to work."
        action={<Manage library="personas" label="Manage Personas" />}
        onChange={(persona) => set({ persona })}
      />
      <List
        label="Startup prompt"
        value={draft.startup}
        choices={choices.startup}
        note={isCustom ? undefined : notes.startup}
        hint="The first message of each new conversation."
        action={<Manage library="prompts" label="Manage Prompts" />}
        onChange={(startup) => set({ startup })}
      />
      {isCustom && (
        <TextArea
          label="Prompt text"
          value={draft.startupText}
          note={notes.startup}
          hint="Variables such as {{folder.name}} and {{branch}} are filled in."
          onChange={(startupText) => set({ startupText })}
        />
      )}
      <TextInput
        label="Launch options"
        value={draft.options}
        note={notes.options}
        isCode
        onChange={(options) => set({ options })}
      />
    </>
  );
}

function Manage({ library, label }: { library: 'personas' | 'prompts'; label: string }): ReactNode {
  return <IconButton icon="gear" label={label} onClick={() => post({ type: 'manage', library })} />;
}
