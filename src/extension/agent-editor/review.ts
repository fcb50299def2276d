import { messageOf } from '../../common/errors';
import type { AgentDetails } from '../../ledger/agent';
import { SHELL_TYPE } from '../../ledger/shell-type';
import { checkedDetails } from '../../room/team/details';
import type { AgentView } from '../../room/views';
import type { Draft, FormState, Purpose, Review } from '../../webview/protocol/agent-editor';
import { entryFor, isNamesake } from '../bench/entries';
import { readBench } from '../bench/library';
import type { FolderRoom } from '../rooms/folder-room';
import { companionsOf } from '../team/party';
import type { Terminals } from '../team/terminals';
import { choicesFor } from './choices';
import { detailsOf } from './draft';
import { absoluteFolder } from './folders';
import { notesOn } from './notes';
import { outcomeOfEdit } from './outcome';

const ACTIONS: Record<Purpose['kind'], string> = {
  new: 'Add Agent',
  companion: 'Add Companion',
  fork: 'Fork Agent',
  edit: 'Save',
  bench: 'Save',
};

/** Never throws: what keeps the draft from being judged also keeps it from being saved. */
export function reviewOf(
  room: FolderRoom | undefined,
  state: FormState,
  terminals: Terminals,
): Review {
  const { purpose, draft } = state;
  const agent = room?.view?.agents.find(({ id }) => 'agent' in purpose && id === purpose.agent);
  const asTyped = (value: string): Review['choices']['type'] => [{ value, label: value }];
  const review: Review = {
    title: titleOf(purpose, agent?.name ?? 'Agent'),
    action: ACTIONS[purpose.kind],
    choices: { type: asTyped(draft.type), persona: asTyped(draft.persona), startup: [] },
    notes: {},
  };
  if (!room) {
    return { ...review, obstacle: 'The folder of this form is no longer open in this window.' };
  }
  try {
    review.choices = choicesFor(room, state);
    review.notes = notesOn(room, draft);
    review.obstacle =
      'agent' in purpose && !agent ? absenceIn(room) : firstFault(Object.values(review.notes));
    if (review.obstacle === undefined) {
      review.outcome = outcomeOf(room, state, agent, terminals);
    }
  } catch (error) {
    review.obstacle = messageOf(error);
  }
  return review;
}

/** The details as the room would keep them, but with an absolute folder. */
export function tidyDetails(room: FolderRoom, draft: Draft): AgentDetails {
  const folder = absoluteFolder(room, draft.folder);
  const parts = { settings: room.settings, site: { folder } };
  return { ...checkedDetails(parts, detailsOf(draft, folder)), folder };
}

/** An entry that was written without a folder, or with a relative one, stays fit for any workspace. */
export function benchEntryOf(room: FolderRoom, draft: Draft, before: AgentDetails): AgentDetails {
  const details = tidyDetails(room, draft);
  const hasMoved = details.folder !== absoluteFolder(room, before.folder);
  return entryFor(hasMoved ? details : { ...details, folder: before.folder });
}

function titleOf(purpose: Purpose, name: string): string {
  switch (purpose.kind) {
    case 'new':
      return 'New Agent';
    case 'companion':
      return `New Companion of ${name}`;
    case 'fork':
      return `Fork ${name}`;
    case 'edit':
      return `Edit ${name}`;
    case 'bench':
      return `Edit ${purpose.entry.name} on the Bench`;
  }
}

function absenceIn({ status }: FolderRoom): string {
  if (status.state === 'unavailable') {
    return status.cause;
  }
  return status.state === 'opening' ? 'The room is opening.' : 'That agent has been removed.';
}

function firstFault(notes: Review['notes']['name'][]): string | undefined {
  return notes.find((note) => note?.level === 'fault')?.text;
}

function outcomeOf(
  room: FolderRoom,
  { purpose, draft }: FormState,
  agent: AgentView | undefined,
  terminals: Terminals,
): string {
  if (purpose.kind === 'bench') {
    const entry = benchEntryOf(room, draft, purpose.entry);
    const isRenamed = !isNamesake(entry, purpose.entry);
    if (isRenamed && readBench().entries.some((each) => isNamesake(each, entry))) {
      throw new Error('The bench has another entry with this name and folder.');
    }
    return 'Agents that were added from this entry stay as they are.';
  }
  const details = tidyDetails(room, draft);
  if (purpose.kind === 'edit' && agent) {
    const isRunning =
      agent.type === SHELL_TYPE
        ? terminals.of({ room, agent }) !== undefined
        : agent.conversations.some(({ agent }) => ['starting', 'ready'].includes(agent.state));
    const companions = companionsOf({ room, agent }).map((each) => each.agent);
    return outcomeOfEdit(agent, details, { isRunning, companions });
  }
  const start =
    draft.activation === 'active' ? 'It starts at once.' : 'It is not started until needed.';
  return purpose.kind === 'fork' && agent?.current !== undefined
    ? `It goes on from the conversation of ${agent.name}. ${start}`
    : start;
}
