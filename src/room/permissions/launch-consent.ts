import type { AgentServer } from '../../agents/contract';
import { AgentError } from '../../agents/obstacle';
import { quoteForShell } from '../../common/quote';
import { canonicalJson, sha256 } from '../../ledger/hash';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL } from '../../ledger/record';
import { OWNER } from '../authors';
import type { CommandOf } from '../commands';
import type { RoomParts } from '../parts';
import { agentServer, isBuiltIn, repositoryServer } from '../settings';

interface Offer {
  server: AgentServer;
  /** The artifact of the owner's answer. Any change to the command makes it another. */
  launch: string;
  command: string;
}

/** How to launch a type: as the repository wants only if the owner agreed to that exact command. */
export async function consentedServer(
  parts: RoomParts,
  type: string,
): Promise<AgentServer | undefined> {
  const { store, home } = parts.ledger;
  const own = agentServer(parts.settings, type);
  const offer = offerOf(parts, type);
  if (!offer || (own && canonicalJson(own) === canonicalJson(offer.server))) {
    return own;
  }
  const answer = await readLatest(store, { home, artifacts: [offer.launch] });
  const isAccepted = answer?.verb === 'launch.decided' ? answer.patch.isAccepted : undefined;
  if (isAccepted) {
    return offer.server;
  }
  if (isAccepted === false && (own ?? isBuiltIn(type))) {
    return own;
  }
  throw new AgentError({
    kind: 'needsConsent',
    message:
      isAccepted === false
        ? `You declined this repository’s command for "${type}", and your settings have no other.`
        : `This repository’s settings want to launch "${type}" with a command of their own.`,
    command: offer.command,
    launch: offer.launch,
  });
}

export async function recordConsent(
  parts: RoomParts,
  type: string,
  { launch, isAccepted }: CommandOf<'consent'>,
): Promise<void> {
  const { ledger } = parts;
  const offer = offerOf(parts, type);
  // The settings have changed since the owner was shown them, so the retry asks about the new ones.
  if (offer?.launch !== launch) {
    return;
  }
  const earlier = await readLatest(ledger.store, { home: ledger.home, artifacts: [launch] });
  await ledger.commit({
    author: OWNER,
    channel: ROOM_CHANNEL,
    artifact: launch,
    verb: 'launch.decided',
    patch: { type, command: offer.command, isAccepted },
    causes: earlier ? [earlier.hash] : [],
  });
}

function offerOf({ settings }: RoomParts, type: string): Offer | undefined {
  const server = repositoryServer(settings, type);
  if (!server) {
    return undefined;
  }
  const assignments = Object.entries(server.env ?? {}).map(
    ([name, value]) => `${quoteForShell(name)}=${quoteForShell(value)}`,
  );
  const words = [server.command, ...(server.args ?? [])].map(quoteForShell);
  const launch = `launch:${sha256(canonicalJson({ type, server }))}`;
  return { server, launch, command: [...assignments, ...words].join(' ') };
}
