import type { Disposable } from '../../common/emitter';
import { botNamed, type BridgeParts } from '../parts';
import { followErasures } from './erasures';
import { LinkMirror } from './link-mirror';
import { followLosses } from './losses';
import { followForOperator } from './operator-notes';
import { Thread } from './thread';

/** Carries each linked conversation to its thread. */
export function startMirror(parts: BridgeParts): Disposable {
  const { ledger, links } = parts;
  const start = Date.now();
  const mirrors = new Map<string, LinkMirror>();

  function followLinks(): void {
    for (const [scope, mirror] of mirrors) {
      if (links.of(scope) !== mirror.thread.link) {
        parts.detach(mirror.leave());
        mirrors.delete(scope);
      }
    }
    for (const link of links.all) {
      // A link whose bot has left the setting waits for it to come back.
      const bot = botNamed(parts, link.bot);
      if (bot && !mirrors.has(link.scope)) {
        const mirror = new LinkMirror(new Thread(parts, link, bot), start);
        mirrors.set(link.scope, mirror);
        mirror.catchUp();
      }
    }
  }

  followLinks();
  const subscriptions = [
    links.onDidChange(followLinks),
    ledger.onDidAppend((records) =>
      records.forEach(({ channel }) => mirrors.get(channel)?.refresh()),
    ),
    followErasures(parts, mirrors),
    followForOperator(parts),
    ...followLosses(parts),
  ];
  return {
    dispose() {
      subscriptions.forEach((subscription) => subscription.dispose());
      mirrors.forEach((mirror) => mirror.stop());
    },
  };
}
