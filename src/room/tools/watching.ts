import * as z from 'zod';
import { isOwners } from '../../ledger/folds/watch';
import { describeTerms } from '../../ledger/folds/watch-words';
import { preference } from '../team/preferences';
import { callOf } from '../watches/command';
import { checkLoop, checkPlace } from '../watches/limits';
import { orderShape, termsOf } from '../watches/order';
import { describeWatches } from '../watches/views';
import { tool, type Tool } from './tool';

const ARMED = 'You are prompted when it fires or runs out, so do not wait or poll: end your turn.';
const DORMANT = 'It starts when the user next opens this folder in an editor, or serves it.';

/** The tools by which an agent has a command wake it. */
export const WATCHING: Record<string, Tool> = {
  watch: tool(
    'Keeps a shell command running in the background, also after your turn, and prompts you with ' +
      'its output when it prints, changes, matches or exits. Use it in place of sleeping or ' +
      'polling: for a log, a long build, or CI. The command needs the same permission as any other.',
    orderShape,
    async (order, { room, turn, cause, signal }) => {
      const { watches, state, ledger } = room;
      const { scope, agent: author } = turn.writer;
      const { hops, guest } = turn;
      const terms = termsOf(order);
      // First, so that the owner is not asked about a watch that would be refused.
      checkPlace(state, scope, watches.of(scope), terms.name, author);
      await checkLoop(ledger, scope, { hops, limit: preference(room, 'quipu.loopGuardTurns') });

      return turn.tools.runGated(callOf(terms), signal, async (verdict) => {
        await watches.arm(scope, terms, { author, causes: [cause, verdict], hops, guest });
        const next = room.isPassing ? DORMANT : ARMED;
        return `The watch "${terms.name}" is armed. ${describeTerms(terms)} ${next}`;
      });
    },
  ),

  unwatch: tool(
    'Ends a watch of yours, and drops what it has not told you yet.',
    { name: z.string() },
    async ({ name }, { room: { watches }, turn, cause }) => {
      const { scope, agent: author } = turn.writer;
      const all = watches.of(scope);
      const named = all.filter((watch) => watch.name === name);
      const own = named.filter((watch) => !isOwners(watch));
      if (named.length === 0) {
        const names = all.map((watch) => watch.name).join(', ');
        const rest = names ? `Choose from ${names}.` : 'This conversation has none.';
        throw new Error(`There is no watch "${name}". ${rest}`);
      }
      if (own.length === 0) {
        throw new Error(`The user armed the watch "${name}", and only the user can end it.`);
      }
      await watches.cancel(own, { reason: 'cancelled' }, { author, causes: [cause] });
      return `The watch "${name}" has ended.`;
    },
  ),

  'list-watches': tool(
    'Lists the watches of this conversation, with the fires and the time that each has left.',
    {},
    (_input, { room, turn }) => ({
      watches: describeWatches(room.watches.of(turn.writer.scope))
        .filter(({ hasEnded }) => !hasEnded)
        .map(({ name, command, fireOn, pattern, everySeconds, prompt, ...watch }) => ({
          name,
          command,
          fireOn,
          pattern,
          everySeconds,
          prompt,
          armedBy: watch.armedBy === 'owner' ? 'the user' : 'you',
          fires: watch.fireCount,
          firesLeft: watch.maxFires - watch.fireCount,
          secondsLeft: Math.max(0, Math.round((watch.expiresAt - Date.now()) / 1000)),
        })),
    }),
  ),
};
