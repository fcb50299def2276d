import { counted } from '../../common/counted';
import { exactLine, oneLine } from '../../common/text';
import type { OfferPreview } from '../../room/offers/views';
import { requireConsent } from '../consent';
import { syncOrWarn } from '../team/syncing';
import type { Action, Context } from './action';
import { NOTHING_OFFERED } from './list';
import { spellOutPreview } from './preview';
import { selectionFor } from './selection';

export const show = onPaths(['json', 'member', 'replace'], showOffers);
export const take = onPaths(['member', 'replace', 'token', 'yes'], takeOffers);
export const dismiss = onPaths(['member', 'token', 'yes'], dismissOffers);

function onPaths(
  options: string[],
  run: (context: Context, operands: string[]) => Promise<void>,
): Action {
  return { options, prepare: (operands) => ({ run: (context) => run(context, operands) }) };
}

async function showOffers(context: Context, operands: string[]): Promise<void> {
  const { room, flags, output } = context;
  const selection = await selectionFor(context, operands);
  const preview = await room.run({ type: 'previewOffers', ...selection });
  if (flags.has('json')) {
    output.line(JSON.stringify(preview));
  } else if (isEmpty(preview)) {
    output.line(NOTHING_OFFERED);
  } else {
    output.line(spellOutPreview(preview, context));
    output.note(`\nTo take or dismiss exactly this, add --token ${preview.token}.`);
  }
}

async function takeOffers(context: Context, operands: string[]): Promise<void> {
  const { room, output, interruptions } = context;
  const selection = await selectionFor(context, operands);
  const preview = await room.run({ type: 'previewOffers', ...selection });
  present(preview, context);
  if (preview.files.length === 0) {
    throw new Error('There is nothing to take.');
  }
  const question = `Take the changes to ${counted(preview.files.length, 'file')}?`;
  const token = await consentTo(preview, context, { question, deed: 'taken' });
  const { paths, delays } = await room.run({ type: 'takeOffers', ...selection, token });
  paths
    .filter((path) => !delays.some((delay) => delay.path === path))
    .forEach((path) => output.line(exactLine(`Took ${path}`)));
  await syncOrWarn(room, context, interruptions);
  if (delays.length > 0) {
    throw new Error(delays.map(({ path, reason }) => notWritten(path, reason)).join('\n'));
  }
}

async function dismissOffers(context: Context, operands: string[]): Promise<void> {
  const { room, output, interruptions } = context;
  const selection = await selectionFor(context, operands);
  const preview = await room.run({ type: 'previewOffers', ...selection });
  if (isEmpty(preview)) {
    throw new Error('There is nothing to dismiss.');
  }
  present(preview, context);
  const question = 'Dismiss all of the above?';
  const token = await consentTo(preview, context, { question, deed: 'dismissed' });
  const { paths } = await room.run({ type: 'dismissOffers', ...selection, token });
  paths.forEach((path) => output.line(exactLine(`Dismissed ${oneLine(path)}`)));
  await syncOrWarn(room, context, interruptions);
}

export function notWritten(path: string, reason: string): string {
  return `The change to ${path} is in the ledger, and is written when Quipu next works on that file. ${reason}`;
}

function present(preview: OfferPreview, context: Context): void {
  if (!isEmpty(preview)) {
    context.output.note(`${spellOutPreview(preview, context)}\n`);
  }
}

/** Answers with the token of what the owner has agreed to, which the room checks. */
async function consentTo(
  { token }: OfferPreview,
  context: Context,
  { question, deed }: { question: string; deed: string },
): Promise<string> {
  const given = context.values.get('token');
  const otherwise = `Nothing was ${deed}`;
  const { any: signal } = context.interruptions;
  const isGiven = given !== undefined;
  await requireConsent(context, {
    question,
    otherwise,
    signal,
    isGiven,
    remedy: `--token ${token}`,
  });
  return given ?? token;
}

function isEmpty({ files, left }: OfferPreview): boolean {
  return files.length + left.length === 0;
}
