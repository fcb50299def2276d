import { isRewound } from '../../ledger/folds/frontier';
import type { TurnState } from '../../ledger/folds/turn';
import { readFrontier, tipOf } from '../../ledger/read-frontier';
import type { Patch } from '../../ledger/verbs';
import { OWNER } from '../authors';
import type { CommandOf, Result } from '../commands';
import type { Open } from '../files/files';
import { newIdOf, newTurnId } from '../ids';
import { previewOfOutcomes } from '../review/preview';
import { delaysOf } from '../review/ruling';
import { agentOf, member } from '../team/lookup';
import type { WholeRoom } from '../whole-room';
import { planFilesBack, type FilePlan } from './files-back';
import { locate, type Destination } from './points';
import { movementTo, STANDSTILL } from './turns-moved';
import type { RewindPreview } from './views';

type Request = Omit<CommandOf<'previewRewind'>, 'type'>;
type Rewinding = CommandOf<'rewind'>;
type Resend = NonNullable<Rewinding['resend']>;

interface Plan extends Destination {
  preview: RewindPreview;
  files?: FilePlan;
}

export function previewRewind(room: WholeRoom, request: Request): Promise<RewindPreview> {
  return room.files.use(async (open) => (await plan(room, open, request)).preview);
}

export function rewind(room: WholeRoom, command: Rewinding): Promise<Result<'rewind'>> {
  const { scope, resend } = command;
  const conversation = room.conversations.get(scope);
  return conversation.betweenTurns(async () => {
    const { preview, turn } = await room.files.use((open) => carryOut(room, open, command));
    // Side by side: a write that fails is tried again, and the agent must have forgotten by then.
    await Promise.all([room.ledger.flush(), preview.movesConversation && conversation.forget()]);
    await discardRewoundShells(room, scope);
    const delays = delaysOf(room, preview.files);
    return { turn: resend && turn && (await runAgain(room, turn, resend)), delays };
  });
}

async function plan(room: WholeRoom, open: Open, { scope, point, what }: Request): Promise<Plan> {
  const { ledger, state } = room;
  agentOf(state, scope);
  await ledger.flush();
  const frontier = await readFrontier(ledger.store, scope);
  const { to, turn } = await locate(ledger.store, scope, frontier, point);
  const movement =
    what === 'files' ? STANDSTILL : await movementTo(ledger.store, scope, frontier, to);
  const files =
    what === 'conversation' ? undefined : await planFilesBack(room, open, { scope, frontier, to });
  const preview = { ...(files?.preview ?? previewOfOutcomes([], [])), ...movement };
  return { to, turn, files, preview };
}

async function carryOut(room: WholeRoom, open: Open, command: Rewinding): Promise<Plan> {
  const { scope, point, token, resend, place } = command;
  const planned = await plan(room, open, command);
  const { to, turn, files, preview } = planned;
  if (resend) {
    checkResend(room, command, turn, resend);
  }
  if (files && token !== preview.token) {
    throw new Error(
      token === undefined
        ? 'Files go back only as a preview has shown. Give its token.'
        : 'Nothing was rewound: a file has changed since the preview.',
    );
  }
  if (!preview.movesConversation && preview.files.length === 0) {
    throw new Error('There is nothing to rewind: all is as it was at that point.');
  }

  const from = await tipOf(room.ledger.store, scope);
  // Files first, in the same write: the notes that quote the undone edits to the agent then lie in
  // the rewound part, if there is one, and so never reach it.
  files?.carryOut();
  room.ledger.append({
    author: OWNER,
    channel: scope,
    artifact: `rewind:${newIdOf(room.ledger.home)}`,
    verb: 'frontier.rewind',
    patch: {
      to,
      from,
      reason: reasonFor(command),
      checkpoint: 'checkpoint' in point ? point.checkpoint : undefined,
      movesConversation: preview.movesConversation,
      files: files?.reversed,
      place,
    },
    causes: [from.hash],
  });
  return planned;
}

/** Whatever could keep the turn from running is found before anything has been rewound for it. */
function checkResend(
  { state }: WholeRoom,
  { scope, what }: Rewinding,
  turn: TurnState | undefined,
  { text }: Resend,
): void {
  member(state, agentOf(state, scope).id);
  if (!turn || what === 'files') {
    throw new Error('To run a turn again, the conversation has to go back to its beginning.');
  }
  if (text !== undefined && (!turn.message || turn.message.patch.speaker)) {
    throw new Error('Only a message of yours can be edited.');
  }
  if (text?.trim() === '' && turn.attachments.length === 0) {
    throw new Error('The message is empty.');
  }
}

function reasonFor({ point, resend }: Rewinding): Patch<'frontier.rewind'>['reason'] {
  if (resend) {
    return resend.text === undefined ? 'retry' : 'edit';
  }
  if ('checkpoint' in point) {
    return 'checkpoint';
  }
  return 'bringBack' in point ? 'bringBack' : 'message';
}

/** They would run on, or seem to wait for the next prompt. */
async function discardRewoundShells(room: WholeRoom, scope: string): Promise<void> {
  const frontier = await readFrontier(room.ledger.store, scope);
  for (const shell of [...room.state.openShells.values()]) {
    if (shell.scope === scope && isRewound(frontier, shell.position)) {
      await room.shells.discard(scope, shell.id);
    }
  }
}

async function runAgain(
  { conversations, ledger }: WholeRoom,
  { id: turn, scope, text, attachments, context, message, prompt }: TurnState,
  resend: Resend,
): Promise<string> {
  if (message) {
    return conversations.sayAgain({ scope, turn, place: resend.place }, resend.text);
  }
  const id = newTurnId(ledger.home);
  const { hash: cause } = await tipOf(ledger.store, scope);
  // The turn that had these words is rewound, so this one has to show them.
  const { own, guest } = prompt?.patch ?? {};
  const words = { text, attachments, context, own };
  conversations.get(scope).enqueue({ id, ...words, guest, cause, after: 'retry' });
  return id;
}
