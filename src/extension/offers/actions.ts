import * as vscode from 'vscode';
import type { Result } from '../../room/commands';
import { inertText } from '../notification-text';
import { describeDelays } from '../review/outcomes';
import type { Previews } from '../review/previews';
import type { ReviewAddress } from '../review/review';
import { showError } from '../show-error';
import type { OfferDiffs } from './diffs';
import { pathsIn, planOf, selectionOf, type Plan, type Target } from './plan';
import { askToSave, confirmDismissal, explainNothing, passWarnings, unsavedIn } from './questions';
import { describeTarget } from './wording';

/** Takes and dismisses offers, each time with the token of a plan that the owner has been shown. */
export class OfferActions {
  constructor(
    private readonly diffs: OfferDiffs,
    private readonly previews: Previews,
  ) {}

  /** An offer of which nothing fits is shown in place of the lines here. */
  async review(target: Target): Promise<void> {
    const plan = await planOf(target);
    const [file, ...others] = plan.files;
    if (file && others.length === 0) {
      await this.diffs.open(plan, file);
    } else if (!file && !target.replaces && plan.left.some(({ canReplace }) => canReplace)) {
      await this.review({ ...target, replaces: true });
    } else {
      await this.#previewAndTake(plan);
    }
  }

  /** Without a diff of it, there is a preview first. */
  async take(target: Target): Promise<void> {
    const shown = this.diffs.planFor(target);
    await (shown ? this.takeShown(shown) : this.#previewAndTake(await planOf(target)));
  }

  async takeShown(plan: Plan): Promise<void> {
    if (await passWarnings(plan)) {
      await this.#take(plan);
    }
  }

  async dismiss(target: Target): Promise<void> {
    await this.dismissShown(this.diffs.planFor(target) ?? (await planOf(target)));
  }

  async dismissShown(plan: Plan): Promise<void> {
    const { target, token } = plan;
    if (pathsIn(plan).length === 0) {
      this.#explain(plan);
    } else if (await confirmDismissal(plan)) {
      const client = await target.room.open();
      const command = { type: 'dismissOffers', ...selectionOf(target), token } as const;
      await this.#settle(plan, 'dismissed', client.run(command));
    }
  }

  async #previewAndTake(plan: Plan): Promise<void> {
    if (plan.files.length === 0) {
      this.#explain(plan);
      return;
    }
    const files = plan.files.map((file) => ({ ...file, now: file.before }));
    const paths = files.map(({ path }) => path);
    const question = `Take ${describeTarget(plan.target, paths)}?`;
    if (await this.previews.ask('Take', question, files)) {
      await this.takeShown(plan);
    }
  }

  async #take(plan: Plan): Promise<void> {
    const { target, token } = plan;
    const unsaved = unsavedIn(plan);
    if (unsaved.length > 0) {
      return (await askToSave(unsaved)) ? this.review(target) : undefined;
    }
    const client = await target.room.open();
    const command = { type: 'takeOffers', ...selectionOf(target), token } as const;
    const done = await this.#settle(plan, 'taken', client.run(command));
    if (done) {
      tellOfTaking(target, done).catch(showError);
    }
  }

  /** Undefined if the room has refused a plan that is stale. The current one is shown instead. */
  async #settle<Value>(
    { target, token }: Plan,
    deed: 'taken' | 'dismissed',
    outcome: Promise<Value>,
  ): Promise<Value | undefined> {
    let value: Value;
    try {
      value = await outcome;
    } catch (error) {
      const now = await planOf(target);
      if (now.token === token) {
        throw error;
      }
      // Short, because a toast without buttons shows one line.
      void vscode.window.showWarningMessage(
        `Nothing was ${deed}: the offer or your file has changed.`,
      );
      await this.diffs.close(target);
      if (deed === 'taken' || now.files.length === 1) {
        await this.review(target);
      }
      return undefined;
    }
    await this.diffs.close(target);
    return value;
  }

  /** Waits for no answer, since a notification may never get one. */
  #explain(plan: Plan): void {
    explainNothing(plan)
      .then((dismisses) => (dismisses ? this.dismissShown(plan) : undefined))
      .catch(showError);
  }
}

async function tellOfTaking(target: Target, done: Result<'takeOffers'>): Promise<void> {
  const sentences = [`Took ${describeTarget(target, done.paths)}.`, ...describeDelays(done.delays)];
  if (
    await vscode.window.showInformationMessage(inertText(sentences.join(' ')), 'Review or Undo')
  ) {
    const address: ReviewAddress = { room: target.room.id, subject: { take: done.take } };
    await vscode.commands.executeCommand('quipu.reviewChanges', address);
  }
}
