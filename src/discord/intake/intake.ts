import {
  GatewayDispatchEvents,
  type GatewayMessageCreateDispatchData,
} from 'discord-api-types/v10';
import type { Disposable } from '../../common/emitter';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';
import { roleOf } from '../roles';
import { Listener } from './listener';
import { pointToChannel } from './notices';
import { Reception } from './reception';
import { isHeard } from './speech';

const SAVE_EVERY_MS = 5 * 60_000;

/** Takes what is said in Discord to the room. */
export function startIntake(parts: BridgeParts): Disposable {
  const reception = new Reception(parts);
  const owned = parts.bots.flatMap((bot) => listen(parts, bot, reception));
  return { dispose: () => owned.forEach((each) => each.dispose()) };
}

function listen(parts: BridgeParts, bot: Bot, reception: Reception): Disposable[] {
  const opening = Listener.open(parts, bot, reception);
  const ready = Promise.all([opening, botsAreKnown(parts)]).then(([listener]) => listener);
  parts.detach(ready);

  function hear(message: GatewayMessageCreateDispatchData): void {
    const userId = message.author.id;
    if (!isHeard(parts, message) || userId === bot.self?.userId) {
      return;
    }
    if (message.guild_id !== undefined) {
      parts.detach(ready.then((listener) => listener.hear(message)));
    } else if (roleOf(parts, userId) === 'owner') {
      pointToChannel(parts, bot, message);
    }
  }

  const save = (): void => parts.detach(opening.then(({ cursors }) => cursors.save()));
  const timer = setInterval(save, SAVE_EVERY_MS).unref();
  return [
    bot.onEvent((event) => {
      if (event.t === GatewayDispatchEvents.MessageCreate) {
        hear(event.d);
      }
    }),
    bot.onDidConnect((self) => parts.detach(ready.then((listener) => listener.catchUp(self)))),
    { dispose: () => clearInterval(timer) },
    { dispose: save },
  ];
}

/** Until a bot has logged in or failed to, what it has said or is asked cannot be told for its own. */
async function botsAreKnown({ bots, closing }: BridgeParts): Promise<void> {
  const owned: Disposable[] = [];
  await new Promise<void>((resolve) => {
    const check = (): void => {
      const isSettled = ({ self, connection }: Bot): boolean =>
        self !== undefined || connection.state !== 'connecting';
      if (closing.aborted || bots.every(isSettled)) {
        resolve();
      }
    };
    owned.push(...bots.map((bot) => bot.onDidChange(check)));
    closing.addEventListener('abort', check, { once: true });
    check();
  });
  owned.forEach((each) => each.dispose());
}
